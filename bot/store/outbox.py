"""Messages on their way to Telegram. A row is deleted once it is sent."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, TypedDict

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from bot.store.schema import outbox

Keyboard = Sequence[Sequence[tuple[str, str]]]  # rows of buttons, each a label and the data that it sends back


class Quiz(TypedDict):
    offer: int
    options: list[str]
    correct: int
    seconds: int | None


class Outgoing(NamedTuple):
    chat_id: int
    topic: int
    text: str = ""
    reply_to: int | None = None
    replaces: int | None = None  # a message that showed part of this one
    keyboard: Keyboard = ()
    wants_reply: bool = False
    poll: Quiz | None = None
    file_name: str | None = None
    file: bytes | None = None


_ADD = insert(outbox)
_OLDEST = select(func.min(outbox.c.id)).where(outbox.c.chat_id == bindparam("chat")).scalar_subquery()
_CLAIM = (
    update(outbox)
    .where(outbox.c.id == _OLDEST, func.coalesce(outbox.c.claimed_by, bindparam("me")) == bindparam("me"))
    .values(claimed_by=bindparam("me"))
    .returning(outbox.c.id, *outbox.c[Outgoing._fields])
)
_REMOVE = delete(outbox).where(outbox.c.id == bindparam("row"))
_ANY = select(_OLDEST)


def add(connection: Connection, message: Outgoing) -> None:
    connection.execute(_ADD, message._asdict())


def claim_next(connection: Connection, chat_id: int, process: int) -> tuple[int, Outgoing] | None:
    """None also while another process is sending to this chat."""
    row = connection.execute(_CLAIM, {"chat": chat_id, "me": process}).first()
    return (row.id, Outgoing(*row[1:])) if row else None


def remove(connection: Connection, row_id: int, chat_id: int) -> bool:
    """Whether more waits for the chat."""
    connection.execute(_REMOVE, {"row": row_id})
    return connection.scalar(_ANY, {"chat": chat_id}) is not None


def move(connection: Connection, old_chat_id: int, new_chat_id: int) -> None:
    """A message's id means nothing in another chat, so replies become plain messages."""
    moved = {"chat_id": new_chat_id, "reply_to": None, "replaces": None, "claimed_by": None}
    connection.execute(update(outbox).where(outbox.c.chat_id == old_chat_id).values(moved))


def release(connection: Connection, processes: Collection[int]) -> None:
    connection.execute(update(outbox).where(outbox.c.claimed_by.in_(processes)).values(claimed_by=None))


def claims(connection: Connection) -> dict[int, int | None]:
    """Each chat that has messages waiting, and the process that is sending to it."""
    by_chat = select(outbox.c.chat_id, func.max(outbox.c.claimed_by)).group_by(outbox.c.chat_id)
    return dict(connection.execute(by_chat).all())


def backlog(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(outbox)).scalar_one()
