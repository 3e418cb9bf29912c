"""Operators' own facts. They are kept apart from every import, and overrule all of them."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, fields, replace

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from kb.database import Database
from kb.errors import UserError
from kb.lookup import Knowledge
from kb.model import Entity, Fact
from kb.records import Kind, Name, Record, Statement, entity_id, handle
from kb.schema import CORRECTIONS, Naming, corrections
from kb.sources import replace_small_source
from kb.text import name_key
from kb.values import Habits, Value, clean, language_of, readings

Writable = Database | Connection  # a connection, to join its transaction


@dataclass(frozen=True)
class Correction:
    """Adds a fact, or hides what the sources say: one value, or with no `text` every one."""

    subject_id: int
    subject: str
    property_id: int
    property: str
    hides: bool = False
    kind: int | None = None
    value_id: int | None = None
    text: str | None = None
    qualifier: str = ""


def list_corrections(database: Database) -> list[Correction]:
    with database.read() as connection:
        return stored_corrections(connection)


def set_fact(
    database: Writable, subject: str, prop: str, values: Sequence[str], *, add: bool = False, new: bool = False
) -> list[Correction]:
    """Replaces the property's values, or with `add` joins them. With `new`, the subject is a new entity."""
    _require(subject, prop, values)
    with _writing(database) as connection:
        knowledge = Knowledge(connection)
        slots = _slots(knowledge, subject, prop, new)
        made = [_with_value(knowledge, slots[0], clean(value)) for value in values]
        if not add:
            connection.execute(delete(corrections).where(*_in_slots(slots)))
        return _save(connection, made if add else [*(replace(slot, hides=True) for slot in slots), *made])


def replace_value(database: Writable, subject: str, prop: str, old: str, new: str) -> list[Correction]:
    """Replaces one value, and leaves the property's others."""
    _require(subject, prop, [new])
    with _writing(database) as connection:
        knowledge = Knowledge(connection)
        slots = _slots(knowledge, subject, prop, False)
        facts = knowledge.facts([slots[0].subject_id], [slot.property_id for slot in slots])
        if facts and all(_is_called(knowledge, fact, old) for fact in facts):
            return set_fact(connection, subject, prop, [new])
        made = _with_value(knowledge, slots[0], clean(new))
        return unset_fact(connection, subject, prop, old) + _save(connection, [made])


def unset_fact(database: Writable, subject: str, prop: str, value: str | None = None) -> list[Correction]:
    """Hides one value of the property, or all of them."""
    with _writing(database) as connection:
        knowledge = Knowledge(connection)
        slots = {slot.property_id: replace(slot, hides=True) for slot in _slots(knowledge, subject, prop, False)}
        first = next(iter(slots.values()))
        facts = [fact for fact in knowledge.facts([first.subject_id], slots) if _is_called(knowledge, fact, value)]
        if not facts:
            raise UserError(f"{first.subject} has no {first.property}{f' {value!r}' if value else ''}.")
        in_slots = _in_slots(list(slots.values()))
        if value is None:
            connection.execute(delete(corrections).where(*in_slots))
            return _save(connection, list(slots.values()))
        made = []
        for fact in facts:
            same = corrections.c.value_id == fact.value_id if fact.value_id else corrections.c.text == fact.text
            connection.execute(delete(corrections).where(*in_slots, same))
            text = knowledge.entity(fact.value_id).label(language_of(value)) if fact.value_id else fact.text
            made.append(replace(slots[fact.property_id], kind=fact.kind, value_id=fact.value_id, text=text))
        return _save(connection, made)


def revert(database: Writable, subject: str, prop: str | None = None) -> int:
    """Lets the sources speak again. Returns how many corrections were dropped."""
    with _writing(database) as connection:
        knowledge = Knowledge(connection)

        def is_meant(name: str, entity: int, label: str) -> bool:
            return name_key(name) == name_key(label) or entity in {found.id for found in knowledge.find(name)}

        slots = [
            made
            for made in stored_corrections(connection)
            if is_meant(subject, made.subject_id, made.subject)
            and (prop is None or is_meant(prop, made.property_id, made.property))
        ]
        if not slots:
            raise UserError(f"There is no such correction of {subject!r}. `twinsay kb corrections` lists them.")
        _only_one(subject, {slot.subject_id: slot.subject for slot in slots})
        connection.execute(delete(corrections).where(*_in_slots(slots)))
        _save(connection, [])
        return len(slots)


def restore(connection: Connection, subject_id: int, properties: Collection[int], made: list[Correction]) -> None:
    """Makes these the only corrections of those properties."""
    of_slots = corrections.c.subject_id == subject_id, corrections.c.property_id.in_(properties)
    connection.execute(delete(corrections).where(*of_slots))
    _save(connection, made)


def _writing(database: Writable) -> AbstractContextManager[Connection]:
    return database.write() if isinstance(database, Database) else nullcontext(database)


def _require(subject: str, prop: str, values: Sequence[str]) -> None:
    if not all(map(name_key, (subject, prop))) or not values or not all(map(clean, values)):
        raise UserError("A fact needs an entity, a property and a value.")


def _only_one(name: str, labels: dict[int, str]) -> int:
    if len(labels) > 1:
        choices = "; ".join(f"{handle(entity)} for {label}" for entity, label in list(labels.items())[:5])
        raise UserError(f"{name!r} names {len(labels)} entities. Give an id: {choices}.")
    return next(iter(labels))


def things_called(knowledge: Knowledge, name: str) -> list[Entity]:
    """By an id or a whole name: a surname is not enough to change anything by."""
    properties = knowledge.properties()
    partly = {m.entity_id for m in knowledge.named([name_key(name)]).get(name_key(name), []) if m.naming is Naming.PART}
    unmeant = properties.keys() | partly
    return [entity for entity in knowledge.find(name) if entity.id not in unmeant or name == handle(entity.id)]


def _choose(knowledge: Knowledge, name: str, found: list[Entity]) -> Entity:
    hints = {entity.id: f"{entity.label('en')} ({entity.description('en') or entity.key})" for entity in found}
    return knowledge.entity(_only_one(name, hints))


def _slots(knowledge: Knowledge, subject: str, prop: str, new: bool) -> list[Correction]:
    """One for each property of that name that the subject has: two sources may each bring a "capital"."""
    if new:
        subject_id, label = entity_id(f"entity:{name_key(subject)}", CORRECTIONS), clean(subject)
    elif found := things_called(knowledge, subject):
        chosen = _choose(knowledge, subject, found)
        subject_id, label = chosen.id, chosen.label(language_of(subject)) or subject
    else:
        raise UserError(f"Nothing in the knowledge base is called {subject!r}. `kb set --new` adds an entity.")
    known = knowledge.properties()
    called = [entity for entity in knowledge.find(prop) if entity.id in known]
    own = {fact.property_id for fact in knowledge.facts([subject_id], waiting=True)}
    meant = [entity for entity in called if entity.id in own] or called[:1]
    labels = {entity.id: entity.label(language_of(prop)) for entity in meant}
    labels = labels or {entity_id(f"property:{name_key(prop)}", CORRECTIONS): clean(prop)}
    return [Correction(subject_id, label, *pair) for pair in labels.items()]


def _with_value(knowledge: Knowledge, slot: Correction, text: str) -> Correction:
    possible = readings(text, Habits())
    before = next(iter(knowledge.facts([slot.subject_id], [slot.property_id])), None)
    if len(possible) == 1:
        value = possible.pop()
        if before and before.kind is value.kind:
            value = value._replace(qualifier=value.qualifier or before.qualifier)
        elif before and before.kind is not Kind.ENTITY and text.replace(" ", "").isdigit():  # a year, or a code
            value = Value(text, before.kind if len(text) == 4 else Kind.TEXT)
        return replace(slot, kind=value.kind, text=value.text, qualifier=value.qualifier)
    # A link replaces a link, and words replace words.
    others = [entity for entity in things_called(knowledge, text) if entity.id != slot.subject_id]
    if others and (before.kind is Kind.ENTITY if before else len(others) == 1):
        other = _choose(knowledge, text, others)
        return replace(slot, kind=Kind.ENTITY, value_id=other.id, text=other.label(language_of(text)) or text)
    return replace(slot, kind=Kind.TEXT, text=text, qualifier=language_of(text))


def _is_called(knowledge: Knowledge, fact: Fact, value: str | None) -> bool:
    if value is None:
        return True
    if fact.value_id:
        return fact.value_id in {entity.id for entity in knowledge.find(value)}
    forms = {value.casefold(), *(reading.text for reading in readings(value, Habits()))}
    return (fact.text or "").casefold() in forms


def _in_slots(slots: list[Correction]) -> list[ColumnElement[bool]]:
    properties = {slot.property_id for slot in slots}
    return [corrections.c.subject_id == slots[0].subject_id, corrections.c.property_id.in_(properties)]


def stored_corrections(connection: Connection) -> list[Correction]:
    columns = (corrections.c[field.name] for field in fields(Correction))
    return [Correction(*row) for row in connection.execute(select(*columns).order_by(corrections.c.id))]


def _save(connection: Connection, made: list[Correction]) -> list[Correction]:
    if made:
        connection.execute(insert(corrections), [asdict(correction) for correction in made])
    stored = stored_corrections(connection)
    replace_small_source(connection, CORRECTIONS, _records(stored) if stored else None)
    return made


def _records(stored: list[Correction]) -> Iterator[Record]:
    """With a copy of each label, so that a fact outlasts the sources of its parts."""
    for made in stored:
        if not made.hides and made.text and made.kind is not None:
            labels = {made.subject_id: made.subject, made.property_id: made.property, made.value_id: made.text}
            yield from (Name(handle(entity), label, language_of(label)) for entity, label in labels.items() if entity)
            value = handle(made.value_id) if made.value_id else made.text
            yield Statement(handle(made.subject_id), handle(made.property_id), value, Kind(made.kind), made.qualifier)
