"""Asks which of several namesakes was meant, and understands the answer."""

from collections.abc import Sequence

from engine.answer.link import Mention
from engine.answer.plan import Plan
from engine.answer.readings import Reading
from engine.answer.stating import Stating
from engine.answer.view import View
from engine.dialogue import Choice
from kb.records import INSTANCE_OF

MAX_QUALIFIER_CHARS = 70


def ask_which(view: View, stating: Stating, question: str, mention: Mention, readings: Sequence[Reading]) -> Plan:
    before, name, after = question[: mention.start], question[mention.start : mention.end], question[mention.end :]
    qualifiers = _qualifiers(view, stating, mention)
    choices = [
        Choice(
            label=f"{stating.label(reading.entity)} ({qualifiers[reading.entity]})",
            message=f"{before}{name} ({qualifiers[reading.entity]}){after}",
        )
        for reading in readings
    ]
    text = stating.phrases.which.format(name=name, choices="; ".join(choice.label for choice in choices))
    return Plan("clarify", [text], choices=choices)


def chosen(view: View, stating: Stating, question: str, named: list[Mention]) -> tuple[str, int | None]:
    """The question without the qualifier that a choice put in it, and the entity that this stood for."""
    for mention in named:
        rest = question[mention.end :]
        if rest.startswith(" ("):
            for entity, qualifier in _qualifiers(view, stating, mention).items():
                if rest.startswith(f" ({qualifier})"):
                    return question[: mention.end] + rest.removeprefix(f" ({qualifier})"), entity
    return question, None


def _qualifiers(view: View, stating: Stating, mention: Mention) -> dict[int, str]:
    """What tells each namesake from the others: its description, or its kind, or else a number."""
    found: dict[int, str] = {}
    entities = view.knowledge.entities([match.entity_id for match in mention.matches])
    kinds = {fact.subject_id: fact.value_id for fact in view.knowledge.facts(entities, INSTANCE_OF)}
    for number, entity in enumerate(entities.values(), start=1):
        kind = kinds.get(entity.id)
        text = entity.description(stating.phrases.language) or (stating.label(kind) if kind else "")
        text = " ".join(text[:MAX_QUALIFIER_CHARS].split())
        found[entity.id] = text if text and text not in found.values() else f"{text} #{number}".strip()
    return found
