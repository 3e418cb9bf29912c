"""Decides what to say to one question, by the first way of answering that takes it."""

from typing import Any

from engine.answer.language import forms
from engine.answer.plan.clarify import chosen
from engine.answer.plan.compare import compare
from engine.answer.plan.confirm import confirm, confirm_value
from engine.answer.plan.contrast import contrast
from engine.answer.plan.direct import answer_directly
from engine.answer.plan.followup import completed, tell_more
from engine.answer.plan.inquiry import Inquiry
from engine.answer.plan.lifespan import lifespan
from engine.answer.plan.multistep import side_by_side, two_hops
from engine.answer.plan.parts import Plan
from engine.answer.plan.seeking import seek
from engine.answer.select.verdict import Verdict

TRACED_OPTIONS = 5
_SPECIAL_WAYS = (tell_more, contrast, compare, lifespan, confirm_value, confirm, side_by_side, two_hops, seek)


def plan_reply(inquiry: Inquiry, question: str) -> Plan:
    verdict = inquiry.decide(question)
    question, only = chosen(inquiry.view, inquiry.stating, question, verdict.selection.named)
    read_as, verdict = completed(inquiry, question, inquiry.decide(question, only) if only else verdict)
    special = (way(inquiry, read_as, verdict) for way in _SPECIAL_WAYS)
    plan = next(filter(None, special), None) or answer_directly(inquiry, read_as, verdict)
    plan.question = plan.question or (read_as if forms.is_bare(question) else question)
    plan.trace = {"read_as": read_as, **_trace(inquiry, verdict)}
    return plan


def _trace(inquiry: Inquiry, verdict: Verdict) -> dict[str, Any]:
    label = inquiry.stating.label
    ranked = verdict.selection.ranked
    return {
        "confidence": round(verdict.confidence, 3),
        "entities": [label(entity) for entity in dict.fromkeys(o.reading.entity for _, o in ranked)][:TRACED_OPTIONS],
        "candidates": [
            {
                "entity": inquiry.view.knowledge.entity(option.reading.entity).key,
                "label": label(option.reading.entity),
                "property": label(option.relation.property_id) if option.relation else None,
                "backwards": bool(option.relation and option.relation.backwards),
                "score": round(chance, 3),
            }
            for chance, option in ranked[:TRACED_OPTIONS]
        ],
    }
