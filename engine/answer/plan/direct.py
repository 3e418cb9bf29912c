"""A question about one entity and one property."""

import re

from engine.answer.language import forms
from engine.answer.language.grammar import NARROWING, PRONOUN, SLOT, content, flag, root, wanted
from engine.answer.language.meaning import roots
from engine.answer.language.phrasebook import ABOUT
from engine.answer.plan.clarify import ask_which, suggest
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Part, Plan
from engine.answer.plan.passages import best_sentence, note_on, overview, sentences_of
from engine.answer.plan.sections import by_heading, by_meaning
from engine.answer.plan.unnamed import by_property, by_search
from engine.answer.select.options import Option, names_another
from engine.answer.select.verdict import Verdict
from kb.model import Relation
from kb.records import Kind
from kb.text import folded_words

MAX_FOLLOW_UP_WORDS = 8
_OF_TIME = re.compile(r"year|month|week|day|hour|min|second|^hr?s?$|[年月周天时分秒岁]")  # a unit


def answer_directly(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan:
    option, near = verdict.option, verdict.suggestion and verdict.suggestion.relation
    if option and changes_subject(inquiry, question, option):
        option = near = None
    if not (option and (option.relation or option.reading.mention)) and (section := by_heading(inquiry, question)):
        return section
    if not option:
        if near:
            return suggest(inquiry.stating, near)
        if _lacks_only_its_subject(inquiry, question, verdict):
            return Plan("declined", [inquiry.phrases.lacks_subject])
        found = by_property(inquiry, question) or by_search(inquiry, question) or by_meaning(inquiry, question)
        return found or Plan("declined", [inquiry.phrases.lacks_entity])
    reading, relation = option.reading, option.relation
    overviewing = wants_overview(option) or (not relation and forms.is_open_ended(question))
    if verdict.rivals and (relation or overviewing):
        return ask_which(inquiry.view, inquiry.stating, question, verdict.rivals)
    if overviewing and (parts := overview(inquiry.view, inquiry.stating, reading.entity)):
        return inquiry.answer(reading, parts)
    if relation and not _misses_the_point(inquiry, option, relation):
        lead = _lead(inquiry, question, option, relation)
        return inquiry.answer(reading, [*lead, inquiry.stating.statement(relation)], relation)
    own = sentences_of(inquiry.view, [reading.entity], inquiry.phrases.language)
    if sentence := best_sentence(inquiry.view, own, reading.words):
        return inquiry.answer(reading, [inquiry.stating.quote(sentence)])
    if note := note_on(inquiry.view, reading.entity, reading.words):
        return inquiry.answer(reading, [inquiry.stating.statement(note)], note)
    if near := relation or near:
        return suggest(inquiry.stating, near)
    elsewhere = reading.mention and (by_property(inquiry, question) or by_search(inquiry, question, reading))
    return elsewhere or by_meaning(inquiry, question, reading.entity) or inquiry.decline(reading)


def wants_overview(option: Option) -> bool:
    topic = option.asked.topic
    return bool(topic and topic.key == ABOUT and not option.unexplained) or option.reading.words == [SLOT]


def changes_subject(inquiry: Inquiry, question: str, option: Option) -> bool:
    """With neither name nor pronoun, only a property of this knowledge base carries the dialogue on."""
    if option.reading.mention or option.reading.pronoun:
        return False
    meanings = inquiry.view.meanings
    if not option.relation:
        return bool(option.unexplained) or not meanings.is_held(option.asked)
    said = {root(word) for word in content(option.reading.words)} - roots(["many much"])
    unrelated = said and not said & meanings.of_property[option.relation.property_id].vocabulary
    elsewhere = forms.opens_elliptically(question) or names_another(option.reading, option.unexplained)
    elsewhere |= forms.asks_which_ones(question)
    return bool(unrelated or (option.unexplained and elsewhere))


def _misses_the_point(inquiry: Inquiry, option: Option, relation: Relation) -> bool:
    ends = inquiry.view.knowledge.entities(relation.far_ends()[:1]).values()
    first = relation.facts[0]
    is_timeless = any(not re.search(r"\d", end.label("en")) for end in ends) or (
        first.kind is Kind.QUANTITY and first.qualifier and not _OF_TIME.search(first.qualifier)
    )
    if wanted(option.reading.words) == "time" and is_timeless:
        return True
    held = inquiry.view.meanings.of_property[relation.property_id]
    if wanted(option.reading.words) == "place" and held.topic and not relation.backwards:
        # A room may be a number. A column of "places" that holds numbers is no location.
        is_figure = first.kind in (Kind.QUANTITY, Kind.DATE) and held.topic.key != "room"
        if is_figure or (option.asked.answers_where and not held.answers_where):
            return True
    return any(map(NARROWING.fullmatch, option.unexplained))


def _lead(inquiry: Inquiry, question: str, option: Option, relation: Relation) -> list[Part]:
    links, holds = relation.facts[0].kind is Kind.ENTITY, flag(relation.facts[0].text or "")
    if holds is not None and not option.unexplained and forms.asks_to_confirm(question) and forms.takes_yes(question):
        return [inquiry.phrases.yes if holds else inquiry.phrases.no]
    if forms.asks_to_count(question) and (links or relation.total > 1):
        return [inquiry.phrases.count.format(count=inquiry.stating.count(relation))]
    return [inquiry.phrases.unconfirmed] if links and option.unexplained and forms.asks_to_confirm(question) else []


def _lacks_only_its_subject(inquiry: Inquiry, question: str, verdict: Verdict) -> bool:
    """Then a search would answer it about something else."""
    if PRONOUN.search(question):
        return len(content(folded_words(question))) <= MAX_FOLLOW_UP_WORDS
    unnamed = next((option for _, option in verdict.selection.ranked if not option.reading.mention), None)
    return bool(unnamed and not unnamed.unexplained and inquiry.view.meanings.is_held(unnamed.asked))
