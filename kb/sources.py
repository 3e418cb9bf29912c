"""Sources come and go whole: rows are written unseen, and one small transaction makes them live."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from kb.database import Database
from kb.errors import UserError
from kb.records import Record
from kb.schema import SOURCE_TABLES, SourceState, sources
from kb.staging import BATCH_ROWS, Staging

Progress = Callable[[str, int, int | None], None]  # stage, done, total

# An import that has written nothing for this long was killed.
ABANDONED_AFTER = timedelta(hours=1)


@dataclass(frozen=True)
class Source:
    name: str
    entities: int
    facts: int
    imported_at: datetime


@dataclass(frozen=True)
class Report:
    entities: int
    facts: int
    skipped: Counter[str]
    replaced: bool


def live_sources(database: Database) -> list[Source]:
    columns = sources.c
    query = select(columns.name, columns.entities, columns.facts, columns.touched_at).order_by(columns.id)
    with database.read() as connection:
        return [Source(*row) for row in connection.execute(query.where(columns.state == SourceState.LIVE))]


def load_source(database: Database, name: str, records: Iterable[Record], progress: Progress) -> Report:
    """Adds the source, or replaces the one of that name. If anything fails, what was there stays."""
    with closing(Staging(name)) as staging:
        staging.take(records)
        entities, facts = staging.derive()
        if not entities:
            raise UserError(f"{name} holds no knowledge that Twinsay can read; nothing was changed.")
        source_id = _begin(database, name, entities, facts)
        written = 0
        for table, rows in staging.batches(source_id):
            with database.write() as connection:
                _advance(connection, source_id, SourceState.LOADING)
                _append(connection, table, rows)
            written += len(rows)
            progress("Indexing", written, None)
    with database.write() as connection:
        replaced = _retire(connection, name)
        _advance(connection, source_id, SourceState.LIVE)
    _purge(database)
    return Report(entities, facts, staging.skipped, replaced)


def remove_source(database: Database, name: str) -> bool:
    with database.write() as connection:
        removed = _retire(connection, name)
    _purge(database)
    return removed


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _move(connection: Connection, state: SourceState, *where: ColumnElement[bool]) -> bool:
    return bool(connection.execute(update(sources).where(*where).values(state=state, touched_at=_now())).rowcount)


def _begin(database: Database, name: str, entities: int, facts: int) -> int:
    with database.write() as connection:
        superseded = (sources.c.name == name) | (sources.c.touched_at < _now() - ABANDONED_AFTER)
        _move(connection, SourceState.ABANDONED, sources.c.state == SourceState.LOADING, superseded)
        row = {"name": name, "state": SourceState.LOADING, "touched_at": _now(), "entities": entities, "facts": facts}
        source_id: int = connection.execute(insert(sources).values(row).returning(sources.c.id)).scalar_one()
        return source_id


def _advance(connection: Connection, source_id: int, state: SourceState) -> None:
    if not _move(connection, state, sources.c.id == source_id, sources.c.state == SourceState.LOADING):
        raise UserError("Another import of the same source has taken over from this one.")


def _retire(connection: Connection, name: str) -> bool:
    return _move(connection, SourceState.RETIRED, sources.c.name == name, sources.c.state == SourceState.LIVE)


def _append(connection: Connection, table: Table, rows: list[tuple[Any, ...]]) -> None:
    if connection.dialect.positional:  # several times faster than a dict for each row
        connection.exec_driver_sql(str(insert(table).compile(connection)), rows)
    else:
        connection.execute(insert(table), [dict(zip(table.c.keys(), row, strict=True)) for row in rows])


def _purge(database: Database) -> None:
    """Deletes the rows of sources that are gone, a batch at a time so that the bot can write in between."""
    gone = select(sources.c.id).where(sources.c.state.in_([SourceState.RETIRED, SourceState.ABANDONED]))
    with database.read() as connection:
        source_ids = connection.scalars(gone).all()
    for source_id in source_ids:
        for table in SOURCE_TABLES:
            of_source, first_key = table.c.source_id == source_id, table.c[1]
            while True:
                with database.write() as connection:
                    bound = connection.scalar(
                        select(first_key).where(of_source).order_by(first_key).offset(BATCH_ROWS).limit(1)
                    )
                    batch = delete(table).where(of_source)
                    connection.execute(batch if bound is None else batch.where(first_key <= bound))
                if bound is None:
                    break
