"""A question about one entity and one property."""

import re

from engine.answer.language import forms
from engine.answer.language.grammar import NARROWING, PRONOUN, SLOT, content, root, wanted
from engine.answer.language.meaning import roots
from engine.answer.language.phrasebook import ABOUT
from engine.answer.plan.clarify import ask_which, suggest
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Part, Plan
from engine.answer.plan.passages import answering_sentence, overview
from engine.answer.plan.unnamed import by_property, by_search
from engine.answer.select.options import Option
from engine.answer.select.verdict import Verdict
from kb.model import Relation
from kb.records import Kind
from kb.text import folded_words


def answer_directly(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan:
    option, near = verdict.option, verdict.suggestion and verdict.suggestion.relation
    if option and changes_subject(inquiry, question, option):
        option = near = None
    if not option:
        return by_property(inquiry, question) or (
            suggest(inquiry.stating, near) if near else by_search(inquiry, question) or _unknown(inquiry, question)
        )
    reading, relation = option.reading, option.relation
    overviewing = wants_overview(option) or (not relation and forms.is_remark(question))
    if verdict.rivals and (relation or overviewing):
        return ask_which(inquiry.view, inquiry.stating, question, verdict.rivals)
    if overviewing and (parts := overview(inquiry.view, inquiry.stating, reading.entity)):
        return inquiry.answer(reading, parts)
    if relation and not _misses_the_point(inquiry, option, relation):
        lead = _lead(inquiry, question, option, relation)
        return inquiry.answer(reading, [*lead, inquiry.stating.statement(relation)], relation)
    if sentence := answering_sentence(inquiry.view, reading.words, inquiry.phrases.language, reading.entity):
        return inquiry.answer(reading, [inquiry.stating.quote(sentence)])
    if near := relation or near:
        return suggest(inquiry.stating, near)
    elsewhere = reading.mention and (by_property(inquiry, question) or by_search(inquiry, question, reading))
    return elsewhere or inquiry.decline(reading)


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
    return bool(unrelated or (option.unexplained and forms.opens_elliptically(question)))


def _misses_the_point(inquiry: Inquiry, option: Option, relation: Relation) -> bool:
    ends = inquiry.view.knowledge.entities(relation.far_ends()[:1]).values()
    if wanted(option.reading.words) == "time" and any(not re.search(r"\d", end.label("en")) for end in ends):
        return True
    return any(map(NARROWING.fullmatch, option.unexplained))


def _lead(inquiry: Inquiry, question: str, option: Option, relation: Relation) -> list[Part]:
    links = relation.facts[0].kind is Kind.ENTITY
    if forms.asks_to_count(question) and (links or relation.total > 1):
        return [inquiry.phrases.count.format(count=inquiry.stating.count(relation))]
    return [inquiry.phrases.unconfirmed] if links and option.unexplained and forms.asks_to_confirm(question) else []


def _unknown(inquiry: Inquiry, question: str) -> Plan:
    dangling = PRONOUN.search(question) and len(content(folded_words(question))) <= 4
    return Plan("declined", [inquiry.phrases.lacks_subject if dangling else inquiry.phrases.lacks_entity])
