"""Turns stored facts and passages into the parts of a plan, in the user's language."""

import re
from dataclasses import replace
from datetime import date
from itertools import islice

from babel.dates import format_date

from engine.answer.catalogue import Member
from engine.answer.language.grammar import PREPOSITIONS, SLOT
from engine.answer.language.phrases import Phrases, sentence_case
from engine.answer.plan.parts import Listing, Quote, Statement
from engine.answer.view import View
from engine.dialogue import Evidence, Language, language_of
from kb.model import Fact, Passage, Relation
from kb.records import Kind
from kb.text import HAN, headings

MAX_VALUES = 8
MAX_LIST_CHARS = 160
_DATE_PATTERNS = {"en": ("y", "MMMM y", "MMMM d, y"), "zh": ("y年", "y年M月", "y年M月d日")}


class Stating:
    def __init__(self, view: View, phrases: Phrases) -> None:
        self._view = view
        self.phrases = phrases

    def label(self, entity: int) -> str:
        return self._view.knowledge.entity(entity).label(self.phrases.language)

    def property_label(self, prop: int) -> str:
        """The phrasebook names one that has no label in the user's language, or none that a sentence can hold."""
        label, topic = self.label(prop), self._view.meanings.of_property[prop].topic
        unfit = bool(HAN.search(label)) != (self.phrases.language == "zh") or label == "since"
        return (topic.name(self.phrases.language) if unfit and topic else None) or label

    def plain_question(self, relation: Relation) -> str:
        name, topic = self.label(relation.entity_id), self._view.meanings.of_property[relation.property_id].topic
        usual = topic.inverse if topic and relation.backwards else ()
        if asked := next((ask for ask in usual if language_of(ask) == self.phrases.language), None):
            return self.phrases.question(asked[0].upper() + asked[1:]).replace(SLOT, name)
        pattern = self.phrases.ask_backwards if relation.backwards else self.phrases.ask
        label = self.property_label(relation.property_id)
        if not relation.backwards and label.rpartition(" ")[2] in PREPOSITIONS:
            pattern, label = self.phrases.ask_with_preposition, label.removeprefix("is ")
        return pattern.format(entity=name, property=label)

    def distinct(self, relation: Relation) -> list[Fact]:
        """Without what only repeats another value: in a second language, or as the year of a full date."""
        facts = relation.facts
        own = [fact for fact in facts if fact.kind is not Kind.TEXT or fact.qualifier in ("", self.phrases.language)]
        dates = [fact.text for fact in facts if fact.kind is Kind.DATE and fact.text]
        vague = {text for text in dates if any(other.startswith(f"{text}-") for other in dates)}
        return [fact for fact in own or facts if fact.text not in vague]

    def count(self, relation: Relation) -> int:
        return relation.total if relation.backwards else len(self.distinct(relation))

    def statement(self, relation: Relation) -> Statement:
        facts = self.distinct(relation)[: MAX_VALUES + 1]
        ends = [end for fact in facts for end in (fact.subject_id, fact.value_id) if end is not None]
        self._view.profiles.load(ends)
        texts = [self.label(fact.subject_id) if relation.backwards else self._value(fact) for fact in facts]
        far, shown = self._cut(texts, self.count(relation))
        near = (self.label(relation.entity_id),)
        meaning = self._view.meanings.of_property[relation.property_id]
        profiles = [self._view.profiles[end] for end in ends]
        return Statement(
            subjects=far if relation.backwards else near,
            property=self.property_label(relation.property_id),
            values=near if relation.backwards else far,
            meaning=meaning,
            backwards=relation.backwards,
            plain_question=self.plain_question(relation),
            links=facts[0].kind is Kind.ENTITY,
            kinds=frozenset().union(*(profile.kinds for profile in profiles)),
            evidence=tuple(map(self._evidence, facts[:shown])),
            deeds=meaning.deeds_of(frozenset().union(*(profile.kinds | profile.described for profile in profiles))),
        )

    def shared(self, holders: list[int], conditions: list[dict[int, Fact]], as_said: str) -> Statement:
        """That these entities meet the first condition, with the evidence that they meet all."""
        facts = [conditions[0][holder] for holder in holders]
        statement = self.statement(Relation(holders[0], facts[0].property_id, False, facts[:1], 1))
        subjects, shown = self._cut([*map(self.label, holders[: MAX_VALUES + 1])], len(holders))
        cited = dict.fromkeys(condition[holder] for condition in conditions for holder in holders[:shown])
        statement = replace(statement, subjects=subjects, evidence=tuple(map(self._evidence, cited)))
        if len(holders) == 1:
            return statement
        values = {*map(self._value, facts)}  # a year fits several dates, and an item several lists
        value = values.pop() if len(values) == 1 else as_said
        question = self.phrases.ask_backwards.format(entity=value, property=statement.property)
        return replace(statement, values=(value,), backwards=True, plain_question=question)

    def members(self, group: dict[int, Member]) -> Listing:
        first = sorted(islice(group, MAX_VALUES + 1), key=self.label)
        names, shown = self._cut([*map(self.label, first)], len(group))
        cited = (self._said_of(entity, self.phrases.listed_as, *group[entity]) for entity in first[:shown])
        return Listing(self.phrases.sentence(self.phrases.listed(names)), tuple(cited))

    def with_values(self, relations: list[Relation]) -> Listing:
        """Entities that have one property, each with its value."""
        told = [self.statement(relation) for relation in relations[: MAX_VALUES + 1]]
        pairs = [
            self.phrases.with_value.format(entity=s.subjects[0], value=self.phrases.listed(s.values)) for s in told
        ]
        items, shown = self._cut(pairs, len(relations), 2 * MAX_LIST_CHARS)
        text = self.phrases.described.format(entity=told[0].property, description=self.phrases.listed(items))
        cited = (fact for statement in told[:shown] for fact in statement.evidence)
        return Listing(sentence_case(self.phrases.sentence(text)), tuple(cited))

    def _cut(self, texts: list[str], total: int, chars: int = MAX_LIST_CHARS) -> tuple[tuple[str, ...], int]:
        """A list that is short enough to read, and how many of the texts it shows."""
        texts = texts[: MAX_VALUES + (total == MAX_VALUES + 1)]  # "and 1 more" saves nothing
        while len(texts) > 1 and sum(map(len, texts)) > chars:
            texts.pop()
        left = total - len(texts)
        return (*dict.fromkeys(texts), *([self.phrases.more.format(count=f"{left:,}")] if left else [])), len(texts)

    def quote(self, passage: Passage, *, is_description: bool = False) -> Quote:
        entity = self._view.knowledge.entity(passage.entity_id)
        label, kind = self.label(entity.id), "description" if is_description else "abstract"
        evidence = self._said_of(entity.id, kind, passage.text, passage.source)
        died = self._view.knowledge.facts([entity.id], self._view.meanings.with_topic("death-date", "death-place"))
        past = bool(died or re.search(r"\d ?[-–] ?\d|\b(?:was|were|former)\b", passage.text))
        body = passage.text.removeprefix(headed := headings(passage.text))
        repeats = body.casefold().startswith(headed.removesuffix(": ").casefold())  # "Breakfast: Breakfast is at 8."
        return Quote(label, body if repeats else passage.text, is_description, past, (evidence,))

    def _value(self, fact: Fact) -> str:
        if fact.value_id is not None:
            return self.label(fact.value_id)
        return spoken_date(fact.written, self.phrases.language) if fact.kind is Kind.DATE else fact.written

    def _said_of(self, entity: int, prop: str, text: str, source: str) -> Evidence:
        label, key = self.label(entity), self._view.knowledge.entity(entity).key
        return Evidence(subject=label, property=prop, value=text, subject_id=key, value_id=None, source=source)

    def _evidence(self, fact: Fact) -> Evidence:
        knowledge = self._view.knowledge
        return Evidence(
            subject=self.label(fact.subject_id),
            property=self.property_label(fact.property_id),
            value=(fact.text or "") if fact.kind is Kind.DATE else self._value(fact),
            subject_id=knowledge.entity(fact.subject_id).key,
            value_id=None if fact.value_id is None else knowledge.entity(fact.value_id).key,
            source=fact.source,
        )


def date_parts(iso: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"^-?\d+|\d+", iso)))


def spoken_date(iso: str, language: Language) -> str:
    year, *rest = date_parts(iso)
    if year < 0:
        return f"{-year} BC" if language == "en" else f"公元前{-year}年"
    try:
        day = date(year, *(*rest, 1, 1)[:2])
    except ValueError:
        return iso
    return format_date(day, _DATE_PATTERNS[language][len(rest)], locale=language)
