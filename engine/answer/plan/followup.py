"""Messages that mean nothing without the turns before them: "tell me more", "and Peru?"."""

import re

from engine.answer.language import forms
from engine.answer.language.grammar import SLOT
from engine.answer.language.parse import parse
from engine.answer.link.readings import Reading
from engine.answer.plan.direct import changes_subject
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Plan
from engine.answer.plan.passages import overview
from engine.answer.select.verdict import Verdict

MAX_ELLIPSES = 8


def tell_more(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan | None:
    if not forms.asks_for_more(question):
        return None
    if re.search(r"(?i)\babout\b|关于", question):
        readings = [option.reading for _, option in verdict.selection.ranked]
        reading = next((reading for reading in readings if reading.mention or reading.pronoun), None)
    else:
        reading = next((Reading(entity, SLOT) for entity in inquiry.latest_topics()), None)
    if not reading:
        return Plan("declined", [inquiry.phrases.lacks_subject])
    if parts := overview(inquiry.view, inquiry.stating, reading.entity, inquiry.history):
        return inquiry.answer(reading, parts)
    name = inquiry.stating.label(reading.entity)
    return Plan("declined", [inquiry.phrases.nothing_more.format(entity=name)], [reading.entity])


def completed(inquiry: Inquiry, question: str, verdict: Verdict) -> tuple[str, Verdict]:
    """An elliptical question as the last whole one, put about its own entity. Any other, as it is."""
    last = next((turn.question for turn in reversed(inquiry.history) if not forms.is_bare(turn.question)), "")
    if forms.is_bare(question) and (again := forms.asked_again(question, parse(last).questions[-1])):
        return again, inquiry.decide(again)
    reading = _elliptical_reading(verdict)
    if not (reading and reading.mention):
        return question, verdict
    for back in range(1, min(len(inquiry.history), MAX_ELLIPSES) + 1):
        earlier = Inquiry(inquiry.view, inquiry.stating, inquiry.history[:-back])
        asked = parse(inquiry.history[-back].question).questions[-1]
        before = earlier.decide(asked)
        if before.option and not (_elliptical_reading(before) or changes_subject(earlier, asked, before.option)):
            whole = before.option.reading.asked_of(question[reading.mention.start : reading.mention.end])
            found = inquiry.decide(whole)
            return whole, found if found.option and found.option.reading.mention else inquiry.decide(
                whole, reading.entity
            )
    return question, verdict


def _elliptical_reading(verdict: Verdict) -> Reading | None:
    if verdict.option and verdict.relation and not verdict.option.reading.mention and not verdict.option.unexplained:
        return None  # "And the language?" names a property, whatever else is called "language"
    return next((o.reading for _, o in verdict.selection.ranked if forms.is_elliptical(o.reading.words)), None)
