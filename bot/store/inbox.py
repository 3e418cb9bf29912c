"""Updates that Telegram has handed over. A handled one leaves only enough to be recognised if it comes again."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, func, insert, select, update

from bot.store.schema import inbox

# Longer than the day for which Telegram may repeat an update, shorter than the idle week after which ids restart.
MEMORY = timedelta(days=2)


class Item(NamedTuple):
    id: int
    created_at: datetime
    payload: dict[str, Any]
    flooding: bool
    failures: int
    crashes: int
    preview: int | None


class Withdrawn(Exception):
    """The message was cancelled meanwhile, or another process has answered it."""


# What every message needs is built once, since building a statement costs more than running it.
_WAITING = inbox.c.lane.is_not(None)
_ADD = insert(inbox)
_KNOWN = select(inbox.c.update_id).where(inbox.c.update_id.in_(bindparam("ids", expanding=True)))
_FROM = select(*inbox.c[Item._fields]).where(inbox.c.lane == bindparam("in"), inbox.c.account == bindparam("who"))
_NEXT = select(inbox.c.id).where(inbox.c.lane == bindparam("in"))
_CLAIM = (
    update(inbox)
    .where(
        inbox.c.id
        == _NEXT.order_by(inbox.c.claimed_by.is_(None), inbox.c.flooding, inbox.c.id).limit(1).scalar_subquery(),
        func.coalesce(inbox.c.claimed_by, bindparam("me")) == bindparam("me"),
    )
    .values(claimed_by=bindparam("me"))
    .returning(*inbox.c[Item._fields])
)
_FINISH = (
    update(inbox)
    .where(inbox.c.id == bindparam("item"), _WAITING)
    .values(lane=None, account=None, payload=None, claimed_by=None)
)


def add(connection: Connection, update_id: int | None, **waiting: Any) -> None:
    """With no lane, the update counts as handled."""
    connection.execute(_ADD, {"update_id": update_id, **waiting})


def known_updates(connection: Connection, update_ids: Collection[int]) -> set[int]:
    return set(connection.scalars(_KNOWN, {"ids": list(update_ids)}))


def has_fingerprint(connection: Connection, fingerprint: str) -> bool:
    return _has(connection, inbox.c.fingerprint == fingerprint)


def has_waiting(connection: Connection, lane: str) -> bool:
    return _has(connection, inbox.c.lane == lane)


def waiting_from(connection: Connection, lane: str, account: str, most: int | None = None) -> list[Item]:
    """The newest first."""
    query = _FROM.order_by(inbox.c.id.desc()).limit(most)
    return [Item(*row) for row in connection.execute(query, {"in": lane, "who": account})]


def claim_next(connection: Connection, lane: str, process: int) -> Item | None:
    """None also while another process is at work in this lane."""
    row = connection.execute(_CLAIM, {"in": lane, "me": process}).first()
    return Item(*row) if row else None


def note(connection: Connection, /, item_id: int, **values: int) -> None:
    connection.execute(update(inbox).where(inbox.c.id == item_id).values(values))


def finish(connection: Connection, item_id: int) -> None:
    """Raises unless this is the first time, which undoes the rest of the transaction."""
    if not connection.execute(_FINISH, {"item": item_id}).rowcount:
        raise Withdrawn


def release(connection: Connection, processes: Collection[int], crashed: bool = False) -> None:
    """Only a message's first crash is counted here. From then on it runs alone, and counts its own."""
    theirs = update(inbox).where(_WAITING, inbox.c.claimed_by.in_(processes))
    if crashed:
        connection.execute(theirs.where(inbox.c.crashes == 0).values(crashes=1))
    connection.execute(theirs.values(claimed_by=None))


def claims(connection: Connection) -> dict[str, int | None]:
    """Each lane that has work, and the process that is at it."""
    by_lane = select(inbox.c.lane, func.max(inbox.c.claimed_by)).where(_WAITING).group_by(inbox.c.lane)
    return dict(connection.execute(by_lane).all())


def finished_among(connection: Connection, item_ids: Collection[int]) -> set[int]:
    return set(item_ids) - set(connection.scalars(select(inbox.c.id).where(inbox.c.id.in_(item_ids), _WAITING)))


def backlog(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(_WAITING)).scalar_one()


def oldest_waiting(connection: Connection) -> datetime | None:
    oldest: datetime | None = connection.scalar(select(func.min(inbox.c.created_at)).where(_WAITING))
    return oldest


def prune(connection: Connection, at: datetime) -> None:
    connection.execute(delete(inbox).where(~_WAITING, inbox.c.created_at < at - MEMORY))


def _has(connection: Connection, condition: ColumnElement[bool]) -> bool:
    return bool(connection.scalar(select(exists().where(condition))))
