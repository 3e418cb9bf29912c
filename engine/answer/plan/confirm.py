"""Says yes to a stored fact. To any other claim it gives what is stored, for an absent fact is not a "no"."""

import re
from dataclasses import replace

from engine.answer.language import forms
from engine.answer.language.grammar import content, flag, root
from engine.answer.link.mentions import apart
from engine.answer.link.salience import is_name
from engine.answer.plan.conditions import conditions
from engine.answer.plan.direct import changes_subject
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Part, Plan
from engine.answer.select.verdict import Verdict
from kb.model import Fact, Relation
from kb.records import Kind
from kb.text import folded_words

MIN_CLAIM_STRENGTH = 0.4


def confirm(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan | None:
    if not forms.asks_to_confirm(question):
        return None
    won = verdict.relation and verdict.relation.property_id in inquiry.view.meanings.with_topic("award")
    if won and verdict.option and verdict.relation and (such := _of_that_kind(inquiry, question, verdict.relation)):
        return inquiry.answer(verdict.option.reading, [inquiry.phrases.yes, inquiry.stating.statement(such)], such)
    unconfirmed = None
    names = [m for m in verdict.selection.named if is_name(inquiry.view, m) or m.strength > MIN_CLAIM_STRENGTH]
    for claim, opened, mention in forms.claims(question, apart(names)):
        if not (option := inquiry.decide(opened).option):
            continue
        reading, relations = option.reading, [option.relation] if option.relation else []
        if not content(reading.words):  # "Was X a chemist?" names no property
            relations = _what_it_is(inquiry, reading.entity, reading.words)
        meant = {match.entity_id for match in mention.matches} if mention else set()
        for relation in relations:
            if not option.unexplained and (holding := _holding(inquiry, relation, claim, meant)):
                lead = [inquiry.phrases.yes] if forms.takes_yes(question) else []
                return inquiry.answer(reading, [*lead, inquiry.stating.statement(holding)], holding)
        if option.relation and content(reading.words) and not (unconfirmed or changes_subject(inquiry, opened, option)):
            parts: list[Part] = [inquiry.phrases.unconfirmed, inquiry.stating.statement(option.relation)]
            unconfirmed = inquiry.answer(reading, parts, option.relation)
    return unconfirmed


def _of_that_kind(inquiry: Inquiry, question: str, relation: Relation) -> Relation | None:
    """The Nobel Prize in Physics is a Nobel Prize."""

    def is_asked(fact: Fact) -> bool:
        head = re.split(r" (?:in|for) ", inquiry.stating.label(fact.value_id))[0] if fact.value_id else ""
        return bool(head and re.search(rf"\b(?:an?|the|any) {re.escape(head)}\W*$", question, re.I))

    facts = [*filter(is_asked, relation.facts)] if forms.takes_yes(question) and not relation.backwards else []
    return replace(relation, facts=facts, total=len(facts)) if facts else None


def _what_it_is(inquiry: Inquiry, entity: int, words: list[str]) -> list[Relation]:
    """Not any link will do: Spain is not in France for bordering it."""
    if {"in", "on", "在"}.intersection(words):
        topics = ["country", "continent", "within", "location", "terrain"]
    elif "from" in words:
        topics = ["birthplace", "citizenship", "origin"]
    else:
        topics = ["occupation", "kind", "gender", "genre"]
    fitting = inquiry.view.meanings.with_topic(*topics)
    return [r for r in inquiry.view.relations([entity]) if not r.backwards and r.property_id in fitting]


def _holding(inquiry: Inquiry, relation: Relation, claim: str, entities: set[int]) -> Relation | None:
    """The relation with only those facts that bear the claim out."""
    if relation.backwards:
        stored = inquiry.view.knowledge.facts(entities, [relation.property_id])
        facts = [fact for fact in stored if fact.value_id == relation.entity_id]
    else:
        said = folded_words(claim.removesuffix("年"))
        facts = [
            fact
            for fact in relation.facts
            if fact.value_id in entities
            or folded_words(fact.text or "")[: 1 if fact.kind is Kind.DATE else None] == said
        ]
    return replace(relation, facts=facts, total=len(facts)) if facts else None


def confirm_value(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan | None:
    """ "Is it hard?" names only a value, and so asks for the column that has such values."""
    option = verdict.option or verdict.suggestion
    if not (option and (option.reading.mention or option.reading.pronoun) and forms.asks_to_confirm(question)):
        return None
    entity, words = option.reading.entity, option.reading.words
    met = conditions(inquiry.view, words)
    if len(met) != 1 or met[0].is_link or flag(next(iter(met[0].facts.values())).text or "") is not None:
        return None
    rest = {root(word) for word in content([word for at, word in enumerate(words) if at not in met[0].span])}
    meanings = inquiry.view.meanings.of_property
    for relation in inquiry.view.relations([entity]):
        explained = met[0].meaning.vocabulary | inquiry.view.profiles[entity].described
        if meanings[relation.property_id] is met[0].meaning and rest <= explained and forms.takes_yes(question):
            lead = inquiry.phrases.yes if entity in met[0].facts else inquiry.phrases.unconfirmed
            return inquiry.answer(option.reading, [lead, inquiry.stating.statement(relation)], relation)
    return None
