"""Decides what to say to one question, from the knowledge and the dialogue."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engine.answer import forms
from engine.answer.clarify import ask_which, chosen, suggest
from engine.answer.compare import compared, comparison
from engine.answer.grammar import PRONOUN, SLOT, content
from engine.answer.link import Mention, apart
from engine.answer.meaning import slotted_words
from engine.answer.options import Option
from engine.answer.parse import parse
from engine.answer.passages import answering_sentence, overview
from engine.answer.phrasebook import ABOUT
from engine.answer.plan import Part, Plan
from engine.answer.readings import Reading, find_mentions
from engine.answer.salience import is_name, salient
from engine.answer.select import select
from engine.answer.stating import Stating
from engine.answer.verdict import Verdict, decide
from engine.answer.view import View
from engine.dialogue import Exchange, Reference
from kb.model import Relation
from kb.records import INSTANCE_OF, Kind
from kb.text import folded_words, name_key

SUGGESTED_PROPERTIES = 4
TRACED_OPTIONS = 5
MAX_ELLIPSES = 8


class Planner:
    def __init__(self, view: View, stating: Stating, history: Sequence[Exchange], stated: str) -> None:
        self._view = view
        self._stating = stating
        self._phrases = stating.phrases
        self._history = history
        self._dialogue = salient(view, history, stated)

    def plan(self, question: str) -> Plan:
        named = find_mentions(self._view, question)
        question, only = chosen(self._view, self._stating, question, named)
        verdict = self._decide(question, only)
        plan = (
            self._more(question, verdict)
            or self._comparison(question, verdict)
            or self._confirmation(question, verdict)
            or self._ellipsis(question, verdict)
            or self._two_hops(verdict)
            or self._direct(question, verdict)
        )
        plan.question = plan.question or question
        plan.trace = {"question": question, **self._trace(verdict)} | plan.trace
        return plan

    def _decide(self, question: str, only: int | None = None) -> Verdict:
        return decide(self._view, select(self._view, question, self._dialogue, only))

    def _decide_about(self, frame: str, entity: int) -> Verdict:
        return self._decide(frame.replace(SLOT, self._stating.label(entity)), entity)

    def _direct(self, question: str, verdict: Verdict) -> Plan:
        option, suggested = verdict.option, verdict.suggestion and verdict.suggestion.relation
        if (
            option
            and not (option.reading.mention or option.reading.pronoun)
            and self._changes_subject(question, option)
        ):
            return self._about_nothing_known(question)
        if not option:
            return suggest(self._stating, suggested) if suggested else self._about_nothing_known(question)
        reading = option.reading
        wants_overview = _wants_overview(option) or (not option.relation and forms.is_remark(question))
        if verdict.rivals and (option.relation or wants_overview):
            return ask_which(self._view, self._stating, question, verdict.rivals)
        if wants_overview and (parts := overview(self._view, self._stating, reading.entity)):
            return self._answer(reading, parts)
        if relation := option.relation:
            lead: list[Part] = []
            if forms.asks_to_count(question) and relation.facts[0].kind is Kind.ENTITY:
                lead = [self._phrases.count.format(count=self._stating.count(relation))]
            elif forms.asks_to_confirm(question) and option.unexplained and relation.facts[0].kind is Kind.ENTITY:
                lead = [self._phrases.unconfirmed]
            return self._answer(reading, [*lead, self._stating.statement(relation)], relation)
        if sentence := answering_sentence(self._view, reading.words, self._phrases.language, reading.entity):
            return self._answer(reading, [self._stating.quote(sentence)])
        if suggested:
            return suggest(self._stating, suggested)
        if reading.mention and content(reading.words) and (found := self._search(question, reading.mention)):
            return found
        return self._decline(reading)

    def _changes_subject(self, question: str, option: Option) -> bool:
        """With neither name nor pronoun, only a property of this knowledge base carries the dialogue on."""
        if option.relation:
            return bool(option.unexplained) and forms.opens_elliptically(question)
        return bool(option.unexplained) or not self._view.meanings.is_held(option.asked)

    def _search(self, question: str, naming: Mention | None = None) -> Plan | None:
        sentence = answering_sentence(self._view, folded_words(question), self._phrases.language)
        if sentence and (not naming or name_key(question[naming.start : naming.end]) in name_key(sentence.text)):
            return Plan("answered", [self._stating.quote(sentence)], [sentence.entity_id])
        return None

    def _answer(self, reading: Reading, parts: list[Part], *relations: Relation) -> Plan:
        ends = [end for relation in relations for end in relation.far_ends()[:5]]
        plan = Plan("answered", parts, [reading.entity, *ends], self._references(reading))
        if not reading.mention:  # a small model that is asked about "it" forgets to name it
            plan.question = reading.asked_of(self._stating.label(reading.entity))
        return plan

    def _references(self, reading: Reading) -> list[Reference]:
        return [] if reading.mention else [Reference(word=reading.pronoun, entity=self._stating.label(reading.entity))]

    def _decline(self, reading: Reading) -> Plan:
        own = [
            r for r in self._view.relations([reading.entity]) if not r.backwards and r.property_id not in INSTANCE_OF
        ]
        dull = self._view.meanings.with_topic("gender")
        known = [self._stating.property_label(r.property_id) for r in own if r.property_id not in dull]
        parts: list[Part] = [self._phrases.lacks_fact.format(entity=self._stating.label(reading.entity))]
        if known:
            listed = self._phrases.listed(list(dict.fromkeys(known))[:SUGGESTED_PROPERTIES])
            parts.append(self._phrases.knows_instead.format(properties=listed))
        return Plan("declined", parts, [reading.entity], self._references(reading))

    def _about_nothing_known(self, question: str) -> Plan:
        if found := self._search(question):
            return found
        if PRONOUN.search(question) and len(content(folded_words(question))) <= 4:
            return Plan("declined", [self._phrases.lacks_subject])
        return Plan("declined", [self._phrases.lacks_entity])

    def _more(self, question: str, verdict: Verdict) -> Plan | None:
        if not forms.asks_for_more(question):
            return None
        reading = next((o.reading for _, o in verdict.selection.ranked if o.reading.mention or o.reading.pronoun), None)
        if not (reading and re.search(r"(?i)about|关于", question)):
            asked = sorted(self._dialogue, key=lambda entity: min(self._dialogue[entity].asked, default=99))
            if not asked or "about" in folded_words(question):
                return None
            reading = Reading(asked[0], SLOT)
        if parts := overview(self._view, self._stating, reading.entity, self._history):
            return self._answer(reading, parts)
        nothing_more = self._phrases.nothing_more.format(entity=self._stating.label(reading.entity))
        return Plan("declined", [nothing_more], [reading.entity])

    def _comparison(self, question: str, verdict: Verdict) -> Plan | None:
        def look_up(frame: str, name: str) -> Relation | None:
            found = self._decide(frame.replace(SLOT, name))
            return found.relation if found.option and found.option.reading.mention else None

        if not (asked := comparison(question, verdict.selection.named)):
            return None
        plan = compared(self._stating, asked, look_up)
        # "Who came before X?" has a comparing word, and is none the less a question about X.
        return plan if plan or verdict.relation else Plan("declined", [self._phrases.cannot_compare])

    def _confirmation(self, question: str, verdict: Verdict) -> Plan | None:
        """Says yes to a stored fact. To anything else it gives what is stored, for an absent fact is not a "no"."""
        if not forms.asks_to_confirm(question):
            return None
        unconfirmed = None
        candidates = [m for m in verdict.selection.named if is_name(self._view, m) or m.strength > 0.4]
        for claim, opened, mention in forms.claims(question, apart(candidates)):
            found = self._decide(opened)
            if not (option := found.option):
                continue
            relations = [option.relation] if option.relation else []
            if not content(option.reading.words):  # "Was X a chemist?" names no property
                relations = [r for r in self._view.relations([option.reading.entity]) if not r.backwards]
            meant = {match.entity_id for match in mention.matches} if mention else set()
            for relation in relations:
                if not option.unexplained and (holding := self._holding(relation, claim, meant)):
                    lead = [self._phrases.yes] if forms.takes_yes(question) else []
                    return self._answer(option.reading, [*lead, self._stating.statement(holding)], holding)
            if option.relation and content(option.reading.words) and not unconfirmed:
                parts: list[Part] = [self._phrases.unconfirmed, self._stating.statement(option.relation)]
                unconfirmed = self._answer(option.reading, parts, option.relation)
        return unconfirmed

    def _holding(self, relation: Relation, claim: str, entities: set[int]) -> Relation | None:
        """The relation with only those facts that bear the claim out."""
        if relation.backwards:
            stored = self._view.knowledge.facts(entities, [relation.property_id])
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

    def _ellipsis(self, question: str, verdict: Verdict) -> Plan | None:
        reading = _elliptical_reading(verdict)
        if not (reading and reading.mention):
            return None
        for back in range(1, min(len(self._history), MAX_ELLIPSES) + 1):
            earlier = Planner(self._view, self._stating, self._history[:-back], "")
            before = earlier._decide(parse(self._history[-back].question).questions[-1])
            if before.option and not _elliptical_reading(before):
                name = question[reading.mention.start : reading.mention.end]
                whole = before.option.reading.asked_of(name)
                found = self._decide(whole)
                if not (found.option and found.option.reading.mention):
                    found = self._decide(whole, reading.entity)
                plan = self._confirmation(whole, found) or self._two_hops(found) or self._direct(whole, found)
                plan.trace = {"read_as": whole, **self._trace(found)}
                return plan
        return None

    def _two_hops(self, verdict: Verdict) -> Plan | None:
        if not (option := verdict.option or next((option for _, option in verdict.selection.ranked), None)):
            return None
        if option.relation and not option.unexplained:
            return None
        reading = option.reading
        for before, inner, after in forms.nested(reading.frame):
            if not content(slotted_words(before + after)):
                continue
            first = self._decide_about(inner, reading.entity)
            if not (first.option and first.relation and first.relation.total == 1) or first.option.unexplained:
                continue
            for middle in first.relation.far_ends():
                second = self._decide_about(f"{before}{SLOT}{after}", middle)
                if second.option and second.relation and not second.option.unexplained:
                    statements: list[Part] = [*map(self._stating.statement, (first.relation, second.relation))]
                    plan = self._answer(reading, statements, second.relation)
                    plan.about = [middle, *plan.about]
                    return plan
                if second.option and not second.option.unexplained and not _wants_overview(second.option):
                    return self._decline(second.option.reading)
        return None

    def _trace(self, verdict: Verdict) -> dict[str, Any]:
        label = self._stating.label
        return {
            "confidence": round(verdict.confidence, 3),
            "entities": list(dict.fromkeys(label(option.reading.entity) for _, option in verdict.selection.ranked))[:8],
            "candidates": [
                {
                    "entity": self._view.knowledge.entity(option.reading.entity).key,
                    "property": label(option.relation.property_id) if option.relation else None,
                    "backwards": bool(option.relation and option.relation.backwards),
                    "score": round(chance, 3),
                }
                for chance, option in verdict.selection.ranked[:TRACED_OPTIONS]
            ],
        }


def _wants_overview(option: Option) -> bool:
    topic = option.asked.topic
    return bool(topic and topic.key == ABOUT and not option.unexplained) or option.reading.words == [SLOT]


def _elliptical_reading(verdict: Verdict) -> Reading | None:
    if verdict.option and verdict.relation and not verdict.option.reading.mention and not verdict.option.unexplained:
        return None  # "And the language?" names a property, whatever else is called "language"
    return next((o.reading for _, o in verdict.selection.ranked if forms.is_elliptical(o.reading.words)), None)
