"""All knowledge as JSON Lines that import back whole: one record a line, as `[type, field, …]`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_type_hints

from sqlalchemy import Connection, select
from xopen import xopen

from kb import schema
from kb.database import Database
from kb.errors import UserError
from kb.lookup import Knowledge
from kb.records import IRI_SCHEMES, Abstract, Kind, Name, Record, Same, Statement

HEADER = {"twinsay": "knowledge", "version": 1}
FOOTER = {"twinsay": "end"}

_BATCH_ENTITIES = 2000
_TYPES: dict[str, Any] = {"name": Name, "abstract": Abstract, "statement": Statement, "same": Same}
_FIELDS = {tag: list(get_type_hints(record).values()) for tag, record in _TYPES.items()}


def to_json(record: Record) -> list[Any]:
    return [type(record).__name__.lower(), *record]


def from_json(value: Any) -> Record:
    match value:
        case [str(tag), *fields] if [*map(type, fields)] == [int if t is Kind else t for t in _FIELDS.get(tag, [None])]:
            record: Record = _TYPES[tag](*(kind(field) for kind, field in zip(_FIELDS[tag], fields, strict=True)))
            return record
    raise ValueError("not a record of a Twinsay export")


def export_lines(database: Database) -> Iterator[str]:
    """One snapshot of every source, with the corrections applied."""
    yield json.dumps(HEADER) + "\n"
    with database.read() as connection:
        for record in _records(connection):
            yield json.dumps(to_json(record), ensure_ascii=False) + "\n"
    yield json.dumps(FOOTER) + "\n"


def export_to(database: Database, path: Path) -> None:
    """Compressed as its name says. An earlier file of that name stays until the new one is whole."""
    if not re.fullmatch(r".+\.jsonl?(\.(gz|bz2|xz|zst))?", path.name):
        raise UserError("An export is JSON Lines: end its name in .jsonl or .jsonl.gz, so that it can be imported.")
    try:
        with TemporaryDirectory(dir=path.parent) as folder:
            with xopen(draft := Path(folder, path.name), "wt", threads=0, encoding="utf-8") as file:
                file.writelines(export_lines(database))
            draft.replace(path)
    except OSError as error:
        raise UserError(f"Can't write {path}: {error.strerror}.") from None


def _records(connection: Connection) -> Iterator[Record]:
    live = select(schema.sources.c.id).where(schema.sources.c.state == schema.SourceState.LIVE)
    owners: dict[str, int] = {}

    def unique(key: str, entity: int) -> str:
        """Two sources can each have an entity 1."""
        return key if key.startswith(IRI_SCHEMES) or owners.setdefault(key, entity) == entity else f"{key}~{entity:x}"

    def key_of(knowledge: Knowledge, entity: int) -> str:
        return unique(knowledge.entity(entity).key, entity)

    ids = select(schema.entities.c.id).where(schema.entities.c.source_id.in_(live)).distinct().order_by("id")
    for batch in connection.scalars(ids, execution_options={"yield_per": _BATCH_ENTITIES}).partitions():
        knowledge = Knowledge(connection)  # anew, since it keeps every entity that it reads
        facts = knowledge.facts(batch, waiting=True)
        knowledge.entities({*batch, *(part for fact in facts for part in (fact.property_id, fact.value_id) if part)})
        for entity, text, language, is_label in knowledge.names(batch):
            yield Name(key_of(knowledge, entity), text, language, is_label)
        for is_description in (True, False):
            for passage in knowledge.passages(batch, descriptions=is_description):
                yield Abstract(key_of(knowledge, passage.entity_id), passage.text, passage.language, is_description)
        for fact in facts:
            subject, prop = key_of(knowledge, fact.subject_id), key_of(knowledge, fact.property_id)
            value = fact.text or "" if fact.value_id is None else key_of(knowledge, fact.value_id)
            yield Statement(subject, prop, value, fact.kind, fact.qualifier)
    merged = select(schema.merged).where(schema.merged.c.source_id.in_(live))
    for rows in connection.execute(merged, execution_options={"yield_per": _BATCH_ENTITIES}).partitions():
        knowledge = Knowledge(connection)
        knowledge.entities({row.entity_id for row in rows})
        yield from (Same(key_of(knowledge, row.entity_id), unique(row.key, row.id)) for row in rows)
