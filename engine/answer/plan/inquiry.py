"""What every way of answering shares: the knowledge, the dialogue so far, and the two plain outcomes."""

from collections.abc import Sequence

from engine.answer.language.grammar import SLOT
from engine.answer.link.readings import Reading
from engine.answer.link.salience import salient
from engine.answer.plan.parts import Part, Plan
from engine.answer.plan.stating import Stating
from engine.answer.select.verdict import Verdict, decide
from engine.answer.select.weighing import select
from engine.answer.view import View
from engine.dialogue import Exchange, Reference
from kb.model import Relation
from kb.records import INSTANCE_OF

SUGGESTED_PROPERTIES = 4


class Inquiry:
    def __init__(self, view: View, stating: Stating, history: Sequence[Exchange], stated: str = "") -> None:
        self.view = view
        self.stating = stating
        self.phrases = stating.phrases
        self.history = history
        self.dialogue = salient(view, history, stated)

    def latest_topics(self) -> list[int]:
        asked = [entity for entity, seen in self.dialogue.items() if seen.asked]
        return sorted(asked, key=lambda entity: min(self.dialogue[entity].asked))

    def decide(self, question: str, only: int | None = None) -> Verdict:
        return decide(self.view, select(self.view, question, self.dialogue, only))

    def decide_about(self, frame: str, entity: int) -> Verdict:
        return self.decide(frame.replace(SLOT, self.stating.label(entity)), entity)

    def answer(self, reading: Reading, parts: list[Part], relation: Relation | None = None) -> Plan:
        ends = relation.far_ends()[:5] if relation else []
        plan = Plan("answered", parts, [reading.entity, *ends], self._references(reading))
        if not reading.mention:  # a small model that is asked about "it" forgets to name it
            plan.question = reading.asked_of(self.stating.label(reading.entity))
        return plan

    def decline(self, reading: Reading) -> Plan:
        """Names what is known about the entity instead: the properties that people commonly ask for, first."""
        meanings = self.view.meanings
        dull = meanings.with_topic("gender") | INSTANCE_OF
        own = [r.property_id for r in self.view.relations([reading.entity]) if not r.backwards]
        known = sorted((prop for prop in own if prop not in dull), key=lambda p: not meanings.of_property[p].topic)
        parts: list[Part] = [self.phrases.lacks_fact.format(entity=self.stating.label(reading.entity))]
        if labels := list(dict.fromkeys(map(self.stating.property_label, known)))[:SUGGESTED_PROPERTIES]:
            parts.append(self.phrases.knows_instead.format(properties=self.phrases.listed(labels)))
        return Plan("declined", parts, [reading.entity], self._references(reading))

    def _references(self, reading: Reading) -> list[Reference]:
        return [] if reading.mention else [Reference(word=reading.pronoun, entity=self.stating.label(reading.entity))]
