"""Updates that Telegram has handed over. A handled one leaves only enough to be recognised if it comes again."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from bot.store.schema import inbox

# Longer than the day for which Telegram may repeat an update, shorter than the idle week after which ids restart.
MEMORY = timedelta(days=2)

_WAITING = inbox.c.lane.is_not(None)


class Item(NamedTuple):
    id: int
    payload: dict[str, Any]
    failures: int


def add(
    connection: Connection, update_id: int | None, lane: str, payload: dict[str, Any], fingerprint: str | None
) -> None:
    connection.execute(insert(inbox).values(update_id=update_id, lane=lane, payload=payload, fingerprint=fingerprint))


def add_handled(connection: Connection, update_id: int) -> None:
    connection.execute(insert(inbox).values(update_id=update_id))


def has_update(connection: Connection, update_id: int) -> bool:
    return _has(connection, inbox.c.update_id == update_id)


def has_fingerprint(connection: Connection, fingerprint: str) -> bool:
    return _has(connection, inbox.c.fingerprint == fingerprint)


def has_waiting(connection: Connection, lane: str) -> bool:
    return _has(connection, inbox.c.lane == lane)


def attempt_next(connection: Connection, lane: str) -> Item | None:
    """The attempt is counted before it is made, so that even a message that kills the process is given up on."""
    oldest = select(func.min(inbox.c.id)).where(inbox.c.lane == lane).scalar_subquery()
    counted = update(inbox).where(inbox.c.id == oldest).values(failures=inbox.c.failures + 1)
    row = connection.execute(counted.returning(*inbox.c[Item._fields])).first()
    return Item(*row) if row else None


def finish(connection: Connection, item_id: int) -> None:
    connection.execute(update(inbox).where(inbox.c.id == item_id).values(lane=None, payload=None))


def backlog(connection: Connection) -> dict[str, int]:
    """How many updates wait in each lane."""
    return dict(connection.execute(select(inbox.c.lane, func.count()).where(_WAITING).group_by(inbox.c.lane)).all())


def prune(connection: Connection, at: datetime) -> None:
    connection.execute(delete(inbox).where(~_WAITING, inbox.c.created_at < at - MEMORY))


def _has(connection: Connection, condition: ColumnElement[bool]) -> bool:
    return bool(connection.scalar(select(exists().where(condition))))
