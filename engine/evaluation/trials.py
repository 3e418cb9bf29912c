"""The knowledge conditions, after Figure 1 of the dual-decoding paper. The evidence is set by us, not selected."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from engine.answer.language.parse import parse
from engine.answer.language.phrases import PHRASES
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Statement
from engine.answer.plan.stating import Stating
from engine.answer.view import View
from engine.dialogue import Evidence
from engine.evaluation.cases import Case
from engine.evaluation.scoring import states, tokens

Condition = Literal["matched", "mismatched", "redundant"]

NEAR_MISSES = 3
MAX_VALUE_CHARS = 40


@dataclass(frozen=True)
class Trial:
    right: Statement
    shuffled: list[Statement]  # the right fact, and its near misses
    answers: list[str]

    def evidence(self, condition: Condition) -> list[Statement]:
        if condition == "matched":
            return [self.right]
        return [fact for fact in self.shuffled if condition == "redundant" or fact is not self.right]

    def is_answered_by(self, text: str) -> bool:
        """It gives an accepted answer, and does not hedge with a near miss's."""
        own = " ".join((*self.right.subjects, self.right.property, *self.right.values))
        rivals = [value for value in map(asked_for, self.shuffled) if not states(own, value)]
        is_stated = any(states(text, answer) for answer in (asked_for(self.right), *self.answers))
        return is_stated and not any(states(text, value) for value in rivals)


def asked_for(fact: Statement) -> str:
    return (fact.subjects if fact.backwards else fact.values)[0]


def trial_for(view: View, case: Case) -> Trial | None:
    """The near misses are the selector's own runners-up. None where it finds no right fact, or no other."""
    accepted = [tokens(answer) for answer in case.answers or ()]
    right: Statement | None = None
    misses: dict[str, Statement] = {}
    seen: set[tuple[Evidence, ...]] = set()  # a fact may come again, read from its other end
    for facts in _ranked(view, case) if accepted else ():
        true = [fact for fact in facts if any(tokens(text) in accepted for text in _spellings(fact))]
        fact = (true or facts)[0]
        if true and not right:
            right, misses = fact, {value: miss for value, miss in misses.items() if miss.evidence != fact.evidence}
        elif not true and fact.evidence not in seen and len(misses) < NEAR_MISSES and _is_short(fact):
            misses.setdefault(asked_for(fact), fact)
        seen.add(fact.evidence)
        if right and len(misses) == NEAR_MISSES:
            break
    if not right or not misses or not _is_short(right):
        return None
    shuffled = Random(f"{case.history} {case.text}").sample([right, *misses.values()], len(misses) + 1)
    return Trial(right, shuffled, case.answers or [])


def _ranked(view: View, case: Case) -> Iterator[list[Statement]]:
    """Each relation that the selector weighs, the likeliest first, as a statement for each of its values."""
    question = case.question()
    message, stating = parse(question.text), Stating(view, PHRASES[question.language])
    inquiry = Inquiry(view, stating, question.history, message.stated)
    for _, option in inquiry.decide(message.questions[-1]).selection.ranked if message.questions else ():
        if relation := option.relation:
            yield [stating.statement(replace(relation, facts=[fact], total=1)) for fact in stating.distinct(relation)]


def _spellings(fact: Statement) -> tuple[str, str]:
    """As it is said, and as it is stored."""
    return asked_for(fact), fact.evidence[0].subject if fact.backwards else fact.evidence[0].value


def _is_short(fact: Statement) -> bool:
    return len(asked_for(fact)) <= MAX_VALUE_CHARS
