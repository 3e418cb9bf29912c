"""Asks what was meant, and understands the choice that comes back."""

from collections.abc import Sequence
from textwrap import shorten

from engine.answer.link.mentions import Mention
from engine.answer.link.readings import Reading
from engine.answer.plan.parts import Plan
from engine.answer.plan.stating import Stating
from engine.answer.view import View
from engine.dialogue import Choice
from kb.model import Relation
from kb.records import INSTANCE_OF

MAX_QUALIFIER_CHARS = 70


def ask_which(view: View, stating: Stating, question: str, readings: Sequence[Reading]) -> Plan:
    """Among namesakes, or among the entities that a pronoun could mean."""
    if mention := readings[0].mention:
        before, name, after = question[: mention.start], question[mention.start : mention.end], question[mention.end :]
        qualifiers = _qualifiers(view, stating, mention)
        choices = [
            Choice(
                label=f"{stating.label(reading.entity)} ({qualifiers[reading.entity]})",
                message=f"{before}{name} ({qualifiers[reading.entity]}){after}",
            )
            for reading in readings
        ]
    else:
        labels = [stating.label(reading.entity) for reading in readings]
        choices = [Choice(label=label, message=readings[0].asked_of(label)) for label in labels]
    text = stating.phrases.which.format(choices=stating.phrases.listed([choice.label for choice in choices], "or"))
    return Plan("clarify", [text], choices=choices)


def suggest(stating: Stating, relation: Relation) -> Plan:
    """Offers the nearest question that the knowledge does answer."""
    question = stating.plain_question(relation)
    text = stating.phrases.did_you_mean.format(question=question)
    return Plan("clarify", [text], [relation.entity_id], choices=[Choice(label=question, message=question)])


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
        text = shorten(text, MAX_QUALIFIER_CHARS, placeholder="…")
        found[entity.id] = text if text and text not in found.values() else f"{text}, {number}".lstrip(", ")
    return found
