"""From weighed options to a decision: answer, ask which was meant, or decline."""

from dataclasses import dataclass

from engine.answer.link.readings import Reading
from engine.answer.select.options import Option
from engine.answer.select.weighing import Selection
from engine.answer.view import View
from kb.model import Relation
from kb.text import name_key

ANSWER_ABOVE = 0.55
SUGGEST_ABOVE = 0.3
KNOWN_ABOVE = 0.3
# Another entity is worth asking about where it is this likely, beside the likeliest.
NAMESAKE_SHARE = 0.3
ANTECEDENT_SHARE = 0.6
MAX_CHOICES = 4
_WEIGHED = 12


@dataclass(frozen=True)
class Verdict:
    selection: Selection
    option: Option | None  # None: the question is about nothing known
    confidence: float
    rivals: tuple[Reading, ...] = ()  # where it could be about any of these
    suggestion: Option | None = None  # too doubtful to give, but too likely to deny

    @property
    def relation(self) -> Relation | None:
        return self.option.relation if self.option else None


def decide(view: View, selection: Selection) -> Verdict:
    answers = [(chance, option) for chance, option in selection.ranked[:_WEIGHED] if option.relation]
    suggestion = None
    if answers:
        best = answers[0][1]
        values = _values(view, best)
        agreeing, others = 0.0, []
        for chance, option in answers:
            if option.reading.entity == best.reading.entity or values & _values(view, option):
                agreeing += chance
            elif option.reading.frame == best.reading.frame:
                others.append((chance, option))
        confidence = agreeing + sum(chance for chance, _ in others)
        if confidence >= ANSWER_ABOVE:
            return Verdict(selection, best, confidence, _rivals(best, agreeing, others))
        suggestion = best if agreeing >= SUGGEST_ABOVE else None
    lacking = [(chance, option) for chance, option in selection.ranked if not option.relation]
    if not lacking:
        return Verdict(selection, None, 1.0)
    chance, best = lacking[0]
    known = sum(chance for chance, option in selection.ranked if option.reading.frame == best.reading.frame)
    if known < KNOWN_ABOVE:
        return Verdict(selection, None, 1 - known, suggestion=suggestion)
    others = [(chance, option) for chance, option in lacking[1:] if option.reading.frame == best.reading.frame]
    return Verdict(selection, best, known, _rivals(best, chance, others), suggestion)


def _rivals(best: Option, chance: float, others: list[tuple[float, Option]]) -> tuple[Reading, ...]:
    if not others or others[0][0] < chance * (NAMESAKE_SHARE if best.reading.mention else ANTECEDENT_SHARE):
        return ()
    likely = {option.reading.entity: option.reading for rival, option in others if rival > 0.1 * chance}
    return (best.reading, *likely.values())[:MAX_CHOICES]


def _values(view: View, option: Option) -> set[str]:
    relation = option.relation
    if not relation:
        return set()
    ends = view.knowledge.entities(relation.far_ends()[:5]).values()
    return {name_key(end.label("en")) for end in ends} or {name_key(fact.text or "") for fact in relation.facts}
