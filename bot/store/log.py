"""Every turn, with who asked, where, and how it was rated."""

from collections.abc import Iterator
from datetime import UTC
from typing import Any

from sqlalchemy import Connection, Label, func, select

from bot.store.schema import conversations, people, ratings, turns
from engine.dialogue import Reply


def _thumbs(name: str, value: int) -> Label[int]:
    return select(func.count()).where(ratings.c.turn_id == turns.c.id, ratings.c.value == value).label(name)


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
        _thumbs("thumbs_up", 1),
        _thumbs("thumbs_down", -1),
    )
    .select_from(turns.join(conversations).join(people))
    .order_by(turns.c.id)
)
FIELDS = tuple(_LOG.selected_columns.keys())


def entries(connection: Connection) -> Iterator[dict[str, Any]]:
    """Oldest first, as plain JSON values, in constant memory."""
    for row in connection.execute(_LOG.execution_options(yield_per=500)).mappings():
        yield dict(row, time=row["time"].replace(tzinfo=UTC).isoformat(timespec="seconds"))
