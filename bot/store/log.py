"""Every turn, with who asked, where, and how it was rated."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from datetime import UTC
from itertools import chain
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Label, func, select

from bot.store.schema import conversations, people, ratings, turns
from engine.dialogue import Reply

Entry = dict[str, Any]
Format = Literal["jsonl", "csv"]


def thumbs(name: str, value: int, turn_id: ColumnElement[int] = turns.c.id) -> Label[int]:
    return select(func.count()).where(ratings.c.turn_id == turn_id, ratings.c.value == value).label(name)


_LOG = (
    select(
        turns.c.id,
        turns.c.created_at.label("time"),
        turns.c.conversation_id.label("conversation"),
        conversations.c.chat,
        conversations.c.topic,
        people.c.account,
        people.c.name,
        turns.c.language,
        turns.c.question,
        *(turns.c[field] for field in Reply.model_fields),
        thumbs("thumbs_up", 1),
        thumbs("thumbs_down", -1),
    )
    .select_from(turns.join(conversations).join(people))
    .order_by(turns.c.id)
)
FIELDS = tuple(_LOG.selected_columns.keys())


def entries(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[Entry]:
    """Oldest first, as plain JSON values, in constant memory."""
    for row in connection.execute(_LOG.where(*conditions).execution_options(yield_per=500)).mappings():
        yield dict(row, time=row["time"].replace(tzinfo=UTC).isoformat(timespec="seconds"))


def lines(written: Iterable[Entry], form: Format) -> Iterator[str]:
    if form == "jsonl":
        return (json.dumps(entry, ensure_ascii=False) + "\n" for entry in written)
    return map(_csv_line, chain([FIELDS], (entry.values() for entry in written)))


def _csv_line(values: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run it as a formula.
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{value}"
    return value
