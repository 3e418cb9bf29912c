"""How old someone was when they died, worked out from the two dates."""

from engine.answer.language import forms
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.parts import Part, Plan
from engine.answer.plan.stating import date_parts
from engine.answer.select.verdict import Verdict
from kb.records import Kind


def lifespan(inquiry: Inquiry, question: str, verdict: Verdict) -> Plan | None:
    reading = verdict.option and verdict.option.reading
    if not reading or verdict.rivals or not forms.asks_for_age(reading.words):
        return None
    own = [r for r in inquiry.view.relations([reading.entity]) if not r.backwards and r.facts[0].kind is Kind.DATE]
    birth, death = (
        next((r for r in own if r.property_id in inquiry.view.meanings.with_topic(topic)), None)
        for topic in ("birth-date", "death-date")
    )
    if not (birth and death):
        return None
    parts: list[Part] = [*map(inquiry.stating.statement, (birth, death))]
    dates = [date_parts(fact.text or "") for relation in (birth, death) for fact in inquiry.stating.distinct(relation)]
    if [len(date) for date in dates] == [3, 3] and dates[0][0] > 0:  # years alone leave it one year in doubt
        age = dates[1][0] - dates[0][0] - (dates[1][1:] < dates[0][1:])
        parts.insert(0, inquiry.phrases.died_aged.format(entity=inquiry.stating.label(reading.entity), age=age))
    return inquiry.answer(reading, parts)
