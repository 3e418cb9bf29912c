"""Questions that take two look-ups: one after the other, or side by side."""

import re
from collections.abc import Iterator
from itertools import pairwise

from engine.answer.language import forms
from engine.answer.language.grammar import SLOT, content
from engine.answer.language.meaning import slotted_words
from engine.answer.link.mentions import apart
from engine.answer.link.salience import is_name
from engine.answer.plan.direct import answer_directly, wants_overview
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Part, Plan
from engine.answer.select.verdict import Verdict

_TWO_PROPERTIES = (
    re.compile(r"(?<=the )(\w+(?: \w+)?) and (?:the )?(\w+(?: \w+)?)(?= of )"),
    re.compile(r"(?:(?<='s )|(?<=its )|(?<=his )|(?<=her ))(\w+(?: \w+)?) and (\w+(?: \w+)?)(?=\W*$)"),
    re.compile(r"(?<=的)([^\W的]{2,6})[和与及、]([^\W的]{2,6}?)(?=都?是|\W*$)"),
)


def two_hops(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan | None:
    """ "Where was the director of X born?" """
    option = verdict.option or next((option for _, option in verdict.selection.ranked), None)
    if not option or (option.relation and not option.unexplained):
        return None
    for before, inner, after in forms.nested(option.reading.frame):
        if not content(slotted_words(before + after)):
            continue
        first = inquiry.decide_about(inner, option.reading.entity)
        if not (first.option and first.relation and first.relation.total == 1) or first.option.unexplained:
            continue
        for middle in first.relation.far_ends():
            second = inquiry.decide_about(f"{before}{SLOT}{after}", middle)
            if not second.option or second.option.unexplained or wants_overview(second.option):
                continue
            if not second.relation:
                return inquiry.decline(second.option.reading)
            statements: list[Part] = [*map(inquiry.stating.statement, (first.relation, second.relation))]
            plan = inquiry.answer(option.reading, statements, second.relation)
            plan.about.insert(0, middle)
            return plan
    return None


def side_by_side(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan | None:
    """ "What are the capitals of France and Germany?", and "the capital and currency of France"."""
    for each in _halves(inquiry, re.sub(r"分别|,? respectively", "", question), verdict):
        verdicts = [inquiry.decide(asked) for asked in each]
        if all(found.option and not found.option.unexplained for found in verdicts):
            first, second = (answer_directly(inquiry, *pair) for pair in zip(each, verdicts, strict=True))
            if "answered" in (first.outcome, second.outcome) and first.parts != second.parts:
                return Plan("answered", first.parts + second.parts, second.about + first.about, second.references)
    return None


def _halves(inquiry: Inquiry, question: str, verdict: Verdict) -> Iterator[list[str]]:
    names = apart([mention for mention in verdict.selection.named if is_name(inquiry.view, mention)])
    for first, second in pairwise(names):
        if re.fullmatch(r" and (?:of |the )*|[和与及、]", question[first.end : second.start]):
            yield [
                question[: first.start] + question[n.start : n.end] + question[second.end :] for n in (first, second)
            ]
    for pattern in _TWO_PROPERTIES:
        if (both := pattern.search(question)) and not any(name.start < both.end(1) < name.end for name in names):
            yield [question[: both.start()] + half + question[both.end() :] for half in both.groups()]
