"""The record of corrections: who changed what, which replies had used it, and how to undo it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Row, func, insert, select, update

from bot.oversight.index import search
from bot.oversight.schema import changes
from bot.store.schema import now, turns
from engine.dialogue import Evidence
from kb.corrections import Correction, restore, stored_corrections
from kb.errors import UserError
from kb.lookup import Knowledge
from kb.model import Fact
from kb.text import name_key
from kb.values import language_of

Change = Row[*tuple[Any, ...]]


@contextmanager
def recording(connection: Connection, author: str) -> Iterator[list[int]]:
    """Records what is corrected inside it. The list then holds the ids of the changes."""
    recorded: list[int] = []
    before = stored_corrections(connection)
    yield recorded
    after = stored_corrections(connection)
    touched: defaultdict[int, list[Correction]] = defaultdict(list)
    for correction in (*after, *before):
        if (correction in before) != (correction in after):
            touched[correction.subject_id].append(correction)
    for subject_id, differing in touched.items():
        recorded.append(_record(connection, author, subject_id, differing, before, after))


def undo(connection: Connection, change_id: int) -> None:
    change = connection.execute(select(changes).where(changes.c.id == change_id)).first()
    if not change or change.undone_at:
        raise UserError("That change was already undone.")
    before, after = ([Correction(**made) for made in side] for side in (change.before, change.after))
    properties = {correction.property_id for correction in (*before, *after)}
    if set(_within(stored_corrections(connection), change.subject_id, properties)) != set(after):
        raise UserError(f"The {change.property} of {change.subject} was changed again since. Undo that first.")
    restore(connection, change.subject_id, properties, before)
    connection.execute(update(changes).where(changes.c.id == change_id).values(undone_at=now()))


def replies_that_used(connection: Connection, change: Change, most: int, before: int | None) -> tuple[list[int], int]:
    """The turns that cited a value which this change took away, newest first, and where to go on from (or 0)."""
    cited = change.citations
    tags = [search.fact_tag(subject, value) for subject in cited["subjects"] for value in cited["values"]]
    if not tags:
        return [], 0
    found = search.find(connection, search.Filter(any_of=tags), most, before or change.through_turn + 1)
    rows = connection.execute(
        select(turns.c.id, turns.c.facts).where(turns.c.id.in_(found)).order_by(turns.c.id.desc())
    )
    used = [
        turn_id
        for turn_id, facts in rows
        if any(
            search.fact_tag(fact["subject_id"], fact["value_id"] or fact["value"]) in tags
            and name_key(fact["property"]) not in cited["other_properties"]
            for fact in facts
        )
    ]
    return used, found[-1] if len(found) == most else 0


def cited_fact(knowledge: Knowledge, evidence: Evidence) -> tuple[int | None, Fact | None]:
    """The entity and the fact that a reply cited, as far as they still stand and there is no doubt which is meant."""
    subject = next(
        (entity for entity in knowledge.find(evidence.subject_id) if entity.key == evidence.subject_id), None
    )
    if subject is None:
        return None, None
    value = evidence.value_id or evidence.value
    facts = [fact for fact in knowledge.facts([subject.id]) if citation(knowledge, fact) == value]
    names = {fact: knowledge.entity(fact.property_id).names for fact in facts}
    if named := [fact for fact in facts if evidence.property in names[fact]]:
        return subject.id, min(named, key=lambda fact: fact.source != evidence.source)
    # A reply translates a property that has no name in its language. Then only the value tells which it was.
    translated = [fact for fact in facts if language_of(evidence.property) not in map(language_of, names[fact])]
    standing = select(changes.c.citations).where(changes.c.subject_id == subject.id, changes.c.undone_at.is_(None))
    was_changed = any(value in cited["values"] for cited in knowledge.connection.scalars(standing))
    return subject.id, translated[0] if len(translated) == 1 and not was_changed else None


def citation(knowledge: Knowledge, fact: Fact) -> str:
    """How `Evidence` gives this value."""
    return knowledge.entity(fact.value_id).key if fact.value_id else reading(knowledge, fact)


def reading(knowledge: Knowledge, fact: Fact, language: str = "en") -> str:
    return knowledge.entity(fact.value_id).label(language) if fact.value_id else fact.written


def _within(made: list[Correction], subject_id: int, properties: Collection[int]) -> list[Correction]:
    return [one for one in made if one.subject_id == subject_id and one.property_id in properties]


def _record(
    connection: Connection,
    author: str,
    subject_id: int,
    differing: list[Correction],
    before: list[Correction],
    after: list[Correction],
) -> int:
    properties = {correction.property_id for correction in differing}
    before, after = (_within(side, subject_id, properties) for side in (before, after))
    with connection.begin_nested() as looking_back:
        restore(connection, subject_id, properties, before)
        was, rivals = _values(connection, subject_id, properties)
        looking_back.rollback()
    became, _ = _values(connection, subject_id, properties)
    gone = was.keys() - became.keys()
    subject = Knowledge(connection).entities([subject_id]).get(subject_id)
    row = insert(changes).values(
        author=author,
        subject_id=subject_id,
        subject=differing[0].subject,
        property=", ".join(dict.fromkeys(correction.property for correction in differing)),
        was=[was[value] for value in was if value in gone],
        became=[became[value] for value in became if value not in was],
        before=[asdict(correction) for correction in before],
        after=[asdict(correction) for correction in after],
        citations={"subjects": [subject.key] if subject else [], "values": sorted(gone), "other_properties": rivals},
        through_turn=connection.scalar(select(func.max(turns.c.id))) or 0,
    )
    return int(connection.execute(row.returning(changes.c.id)).scalar_one())


def _values(connection: Connection, subject_id: int, properties: Collection[int]) -> tuple[dict[str, str], list[str]]:
    """Their readings by citation, and the names of other properties that share one: born in Paris, died in Paris."""
    knowledge = Knowledge(connection)
    facts = knowledge.facts([subject_id])
    knowledge.entities([part for fact in facts for part in (fact.property_id, fact.value_id) if part])  # at once
    values = {citation(knowledge, fact): reading(knowledge, fact) for fact in facts if fact.property_id in properties}
    sharing = {fact.property_id for fact in facts if citation(knowledge, fact) in values}

    def names(some: Collection[int]) -> set[str]:
        return {name_key(name) for entity in knowledge.entities(some).values() for name in entity.names}

    return values, sorted(names(sharing - set(properties)) - names(properties))
