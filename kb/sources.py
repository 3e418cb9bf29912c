"""Sources come and go whole: rows are written unseen, and one small transaction makes them live."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, tuple_, update
from sqlalchemy.exc import OperationalError

from kb.database import Database, LongWrite, copy_rows
from kb.errors import UserError
from kb.records import Record
from kb.schema import CORRECTIONS, SOURCE_TABLES, SourceState, sources
from kb.staging import Staging
from kb.staging.scratch import BATCH_ROWS, insert_rows

Progress = Callable[[str, int, int | None], None]  # stage, done, total

# An import that has written nothing for this long was killed.
ABANDONED_AFTER = timedelta(hours=1)


class Superseded(UserError):
    pass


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
    passages: int
    waiting: int  # facts with a part that the source gives only as an id
    remarks: list[str]


def unreported(_stage: str, _done: int, _total: int | None) -> None:
    """Progress that nobody watches."""


def now() -> datetime:
    """UTC, as the database holds it."""
    return datetime.now(UTC).replace(tzinfo=None)


def live_sources(database: Database) -> list[Source]:
    columns = sources.c
    query = select(columns.name, columns.entities, columns.facts, columns.touched_at).order_by(columns.id)
    with database.read() as connection:
        return [Source(*row) for row in connection.execute(query.where(columns.state == SourceState.LIVE))]


def load_source(database: Database, name: str, records: Iterable[Record], progress: Progress) -> Report:
    """Adds the source, or replaces the one of that name. If anything fails, what was there stays."""
    _refuse_corrections(name)
    writer = LongWrite(database)
    try:
        with closing(Staging(name)) as staged:
            staged.prepare(records)
            if not (staged.entities or staged.waiting):
                reasons = f" (skipped: {'; '.join(staged.skipped)})" if staged.skipped else ""
                raise UserError(
                    f"{name} holds no knowledge that Twinsay can read{reasons}. Nothing of it was imported."
                )
            with writer.step() as connection:
                source_id = _begin(connection, name, staged)
            written = 0
            for table, rows in staged.batches(source_id):
                with writer.step() as connection:
                    _advance(connection, source_id, SourceState.LOADING)
                    _append(connection, table, rows)
                written += len(rows)
                progress("Indexing", written, None)
        with writer.step() as connection:
            replaced = _retire(connection, name)
            _advance(connection, source_id, SourceState.LIVE)
    except (sqlite3.OperationalError, OperationalError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise UserError(f"Can't store {name}: {cause}. Nothing of it was imported.") from None
    _purge(database, writer)
    return Report(
        staged.entities, staged.facts, staged.skipped, replaced, staged.passages, staged.waiting, staged.remarks
    )


def replace_small_source(connection: Connection, name: str, records: Iterable[Record] | None) -> None:
    """Within the caller's transaction. With no records, the source is removed."""
    former = select(sources.c.id).where(sources.c.name == name)
    for table in SOURCE_TABLES:
        connection.execute(delete(table).where(table.c.source_id.in_(former)))
    connection.execute(delete(sources).where(sources.c.name == name))
    if records is not None:
        with closing(Staging(name)) as staged:
            staged.prepare(records)
            source_id = _begin(connection, name, staged)
            for table, rows in staged.batches(source_id):
                _append(connection, table, rows)
        _advance(connection, source_id, SourceState.LIVE)


def remove_source(database: Database, name: str) -> bool:
    _refuse_corrections(name)
    writer = LongWrite(database)
    with writer.step() as connection:
        _abandon(connection, name)
        removed = _retire(connection, name)
    _purge(database, writer)
    return removed


def _refuse_corrections(name: str) -> None:
    if name == CORRECTIONS:
        raise UserError(f"The source {name!r} is what `twinsay kb set` and `kb unset` made; `kb revert` undoes those.")


def _move(connection: Connection, state: SourceState, *where: ColumnElement[bool]) -> bool:
    return bool(connection.execute(update(sources).where(*where).values(state=state, touched_at=now())).rowcount)


def _abandon(connection: Connection, name: str) -> None:
    superseded = (sources.c.name == name) | (sources.c.touched_at < now() - ABANDONED_AFTER)
    _move(connection, SourceState.ABANDONED, sources.c.state == SourceState.LOADING, superseded)


def _begin(connection: Connection, name: str, staged: Staging) -> int:
    _abandon(connection, name)
    row = insert(sources).values(
        name=name, state=SourceState.LOADING, touched_at=now(), entities=staged.entities, facts=staged.facts
    )
    source_id: int = connection.execute(row.returning(sources.c.id)).scalar_one()
    return source_id


def _advance(connection: Connection, source_id: int, state: SourceState) -> None:
    if not _move(connection, state, sources.c.id == source_id, sources.c.state == SourceState.LOADING):
        raise Superseded("Another import or removal of the same source has taken over from this one.")


def _retire(connection: Connection, name: str) -> bool:
    return _move(connection, SourceState.RETIRED, sources.c.name == name, sources.c.state == SourceState.LIVE)


def _append(connection: Connection, table: Table, rows: list[tuple[Any, ...]]) -> None:
    driver = connection.connection.driver_connection
    if isinstance(driver, sqlite3.Connection):  # several times faster than a dict for each row
        insert_rows(driver, table.name, table.c.keys(), list(chain.from_iterable(rows)))
    else:
        copy_rows(connection, table, rows)


def _purge(database: Database, writer: LongWrite) -> None:
    """Deletes the rows of sources that are gone, a batch at a time."""
    gone = select(sources.c.id).where(sources.c.state.in_([SourceState.RETIRED, SourceState.ABANDONED]))
    with database.read() as connection:
        left = [
            (table, source_id)
            for table in SOURCE_TABLES
            for source_id in connection.scalars(gone.where(select(table).filter_by(source_id=sources.c.id).exists()))
        ]
    for table, source_id in left:
        of_source, key = table.c.source_id == source_id, list(table.primary_key)[1:]
        while True:
            with writer.step() as connection:
                last = connection.execute(
                    select(*key).where(of_source).order_by(*key).offset(BATCH_ROWS).limit(1)
                ).first()
                batch = delete(table).where(of_source)
                connection.execute(
                    batch if last is None else batch.where(key[0] <= last[0], tuple_(*key) <= tuple(last))
                )
            if last is None:
                break
