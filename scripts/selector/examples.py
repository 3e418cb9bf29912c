"""Turns a case into examples: its options, and which of them are right."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from sqlalchemy import Connection

from engine.answer.language.parse import parse
from engine.answer.link.readings import Features
from engine.answer.link.salience import salient
from engine.answer.select.options import Option
from engine.answer.select.weighing import gather
from engine.answer.view import View
from engine.dialogue import Exchange, language_of
from kb.lookup import Knowledge
from kb.model import Match
from kb.text import name_key

ALTERED_WEIGHT = 0.25


@dataclass(frozen=True)
class Case:
    text: str
    history: tuple[Exchange, ...]
    answers: list[str]
    subject: int | None = None


@dataclass(frozen=True)
class Example:
    options: list[Features]
    right: list[bool]  # with none right, the question is about nothing known
    weight: float = 1.0


class _Forgetting(Knowledge):
    def __init__(self, connection: Connection, key: str, entity: int) -> None:
        super().__init__(connection)
        self._key, self._entity = key, entity

    def named(self, keys: Collection[str]) -> dict[str, list[Match]]:
        found = super().named(keys)
        return {k: v for k, v in found.items() if k != self._key and all(m.entity_id != self._entity for m in v)}


def examples(view: View, case: Case) -> Iterator[Example]:
    """The case as it is and, since few cases are to be declined, without its fact and without its entity."""
    knowledge = Knowledge(view.knowledge.connection)
    options = _options(View(knowledge, view.meanings, view.catalogue), case)
    features = [option.features for option in options]
    right = [_is_right(knowledge, option, case) for option in options]
    if not any(right):
        return
    yield Example(features, right)
    if not case.answers:
        return
    readings = [option.reading for option, is_right in zip(options, right, strict=True) if is_right]
    rest = [option for option, is_right in zip(options, right, strict=True) if not is_right]
    lacking = [not option.relation and option.reading in readings for option in rest]
    yield Example([option.features for option in rest], lacking, ALTERED_WEIGHT)
    if all(reading.mention for reading in readings) and (mention := readings[0].mention):
        key = "".join(word.folded for word in mention.words)
        forgetting = _Forgetting(knowledge.connection, key, readings[0].entity)
        others = _options(View(forgetting, view.meanings, view.catalogue), case)
        yield Example([option.features for option in others], [False] * len(others), ALTERED_WEIGHT)


def _options(view: View, case: Case) -> list[Option]:
    message = parse(case.text)
    dialogue = salient(view, case.history, " ".join([message.stated, *message.questions[:-1]]))
    return gather(view, message.questions[-1], dialogue)[1]


def _is_right(knowledge: Knowledge, option: Option, case: Case) -> bool:
    if case.subject not in (None, option.reading.entity):
        return False
    if not option.relation:
        return not case.answers
    ends = knowledge.entities(option.relation.far_ends()).values()
    values = [end.label(language_of(case.text)) for end in ends] or [f.text or "" for f in option.relation.facts]
    return bool({*map(name_key, values)} & {*map(name_key, case.answers)})
