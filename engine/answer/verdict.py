"""From weighed options to a decision: answer, ask which was meant, or decline."""

from collections import defaultdict
from dataclasses import dataclass

from engine.answer.options import Option
from engine.answer.readings import Reading
from engine.answer.select import Selection
from engine.answer.view import View
from kb.model import Relation
from kb.text import name_key

ANSWER_ABOVE = 0.6
RIVAL_SHARE = 0.5  # a namesake this likely, beside the likeliest, is worth asking about
KNOWN_ABOVE = 0.4
MAX_CHOICES = 4


@dataclass(frozen=True)
class Verdict:
    selection: Selection
    option: Option | None  # None: the question is about nothing known
    confidence: float
    namesakes: tuple[Reading, ...] = ()  # where it could be about any of these

    @property
    def relation(self) -> Relation | None:
        return self.option.relation if self.option else None


def decide(view: View, selection: Selection) -> Verdict:
    answers = [(chance, option) for chance, option in selection.ranked[:12] if option.relation]
    if answers:
        best = answers[0][1]
        values = _values(view, best)
        agreeing, rivals = 0.0, defaultdict[int, float](float)
        for chance, option in answers:
            if option.reading.entity == best.reading.entity or values & _values(view, option):
                agreeing += chance
            elif best.reading.mention and option.reading.mention == best.reading.mention:
                rivals[option.reading.entity] += chance
        if (confidence := agreeing + sum(rivals.values())) >= ANSWER_ABOVE:
            return Verdict(selection, best, confidence, _namesakes(selection, best, agreeing, rivals))
    lacking = [(chance, option) for chance, option in selection.ranked if not option.relation]
    if not lacking:
        return Verdict(selection, None, 1.0)
    chance, best = lacking[0]
    same_words = [(c, option) for c, option in selection.ranked if option.reading.frame == best.reading.frame]
    known = sum(chance for chance, _ in same_words)
    if known < KNOWN_ABOVE:
        return Verdict(selection, None, 1 - known)
    others = {
        o.reading.entity: c for c, o in lacking[1:] if o.reading.mention and o.reading.mention == best.reading.mention
    }
    return Verdict(selection, best, known, _namesakes(selection, best, chance, others))


def _namesakes(selection: Selection, best: Option, chance: float, rivals: dict[int, float]) -> tuple[Reading, ...]:
    if not rivals or max(rivals.values()) < RIVAL_SHARE * chance:
        return ()
    readings = {o.reading.entity: o.reading for _, o in selection.ranked if o.reading.mention == best.reading.mention}
    return best.reading, *[readings[entity] for entity in rivals if rivals[entity] > 0.05 * chance][: MAX_CHOICES - 1]


def _values(view: View, option: Option) -> set[str]:
    relation = option.relation
    if not relation:
        return set()
    ends = view.knowledge.entities(relation.far_ends()[:5]).values()
    return {name_key(end.label("en")) for end in ends} or {name_key(fact.text or "") for fact in relation.facts}
