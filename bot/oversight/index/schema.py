"""The `index_` tables. They have a metadata of their own: left empty by a move or a restore, they fill again."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Float,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    column,
    table,
    text,
)

from bot.store.schema import ID

derived = MetaData()

summaries = Table(
    "index_turn",
    derived,
    Column("id", ID, primary_key=True, autoincrement=False),  # the turn's
    Column("created_at", DateTime, nullable=False),
    Column("person_id", BigInteger, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("variant", Text, nullable=False),
    Column("experiment_id", BigInteger),
    Column("fell_back", Boolean, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("engaged", Integer, nullable=False),  # seconds since their last turn, unless they had been away
    Column("ups", Integer, nullable=False),
    Column("downs", Integer, nullable=False),
    Column("gap", BigInteger),
    Index("index_turn_by_gap", "gap", "id", sqlite_where=text("gap IS NOT NULL")),
)


def _totals(name: str, *columns: Column[Any] | Index) -> Table:
    """Each has a count, `turns`, and a row is dropped when that reaches zero."""
    return Table(name, derived, Column("turns", BigInteger, nullable=False), *columns, sqlite_with_rowid=False)


days = _totals("index_day", Column("day", Date, primary_key=True), Column("measure", Text, primary_key=True))
visits = _totals(
    "index_visit", Column("day", Date, primary_key=True), Column("person_id", BigInteger, primary_key=True)
)
gaps = _totals(
    "index_gap", Column("gap", BigInteger, primary_key=True, autoincrement=False), Index("index_gap_by_turns", "turns")
)
talkers = _totals(
    "index_person",
    Column("person_id", BigInteger, primary_key=True, autoincrement=False),
    Column("last_at", DateTime, nullable=False),
)
subjects = _totals(
    "index_subject",
    Column("experiment_id", BigInteger, primary_key=True),
    Column("variant", Text, primary_key=True),
    Column("person_id", BigInteger, primary_key=True),
    *(Column(name, BigInteger, nullable=False) for name in ("engaged", "ups", "downs")),
)
spans = Table(
    "index_span",
    derived,
    Column("day", Date, primary_key=True),
    Column("first_id", BigInteger, nullable=False),
    Column("last_id", BigInteger, nullable=False),
)

# On SQLite an FTS5 table, whose terms are one string. On PostgreSQL, an array under a GIN index.
search = table("index_search", column("rowid", BigInteger), column("terms"), column("index_search"), column("rank"))
