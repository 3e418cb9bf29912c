"""Copies an installation from one database to another of the same schema, whichever kind each is."""

from collections.abc import Collection

from sqlalchemy import JSON, ColumnElement, Connection, Table, Text, cast, column, delete, insert, select, table, text

from bot.oversight.index.schema import search
from bot.tables import DERIVED, METADATA
from kb.database import copy_rows
from kb.sources import Progress

BATCH_ROWS = 5000
TABLES = [found for metadata in METADATA for found in metadata.sorted_tables]


def is_empty(connection: Connection) -> bool:
    return not any(connection.scalar(select(select(found).exists())) for found in TABLES)


def copy_all(source: Connection, target: Connection, progress: Progress, keep: Collection[Table] = ()) -> int:
    """Replaces what the target holds, apart from the tables to keep. Returns the number of rows."""
    copied = [found for found in TABLES if found not in keep]
    for emptied in (search, *DERIVED.sorted_tables, *reversed(copied)):
        target.execute(delete(emptied))
    count = 0
    for found in copied:
        # JSON travels as text, which keeps its null apart from SQL's.
        fields: list[ColumnElement[object]] = [cast(c, Text) if isinstance(c.type, JSON) else c for c in found.c]
        plain = table(found.name, *(column(c.name, field.type) for c, field in zip(found.c, fields, strict=True)))
        query = select(*fields).order_by(*found.primary_key).execution_options(yield_per=BATCH_ROWS)
        for rows in source.execute(query).partitions():
            if target.dialect.name == "postgresql":
                copy_rows(target, found, rows)
            else:
                target.execute(insert(plain), [dict(zip(found.c.keys(), row, strict=True)) for row in rows])
            count += len(rows)
            progress("Copying", count, None)
        _continue_numbering(source, target, found)
    if target.dialect.name == "postgresql":
        target.exec_driver_sql("ANALYZE")
    return count


def _continue_numbering(source: Connection, target: Connection, found: Table) -> None:
    """Past the ids of deleted rows too, in either database: old buttons still carry them."""
    if (key := found.autoincrement_column) is None:
        return
    highest = target.scalar(select(key).order_by(key.desc()).limit(1)) or 0
    last = max(highest, _last_id(source, found.name, key.name), _last_id(target, found.name, key.name))
    names = {"table": found.name, "key": key.name, "last": last}
    if last > 0 and target.dialect.name == "postgresql":
        target.execute(text("SELECT setval(pg_get_serial_sequence(:table, :key), :last)"), names)
    elif last > 0:
        target.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), names)
        target.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), names)


def _last_id(connection: Connection, name: str, key: str) -> int:
    query = {
        "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, :key)::regclass)",
        "sqlite": "SELECT seq FROM sqlite_sequence WHERE name = :table",
    }[connection.dialect.name]
    return int(connection.scalar(text(query), {"table": name, "key": key}) or 0)
