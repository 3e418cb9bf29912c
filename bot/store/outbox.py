"""Messages on their way to Telegram. A row is deleted once it is sent."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from sqlalchemy import Connection, delete, func, insert, select, update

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


def add(connection: Connection, message: Outgoing) -> None:
    connection.execute(insert(outbox).values(message._asdict()))


def oldest(connection: Connection, chat_id: int) -> tuple[int, Outgoing] | None:
    of_chat = select(outbox.c.id, *outbox.c[Outgoing._fields]).where(outbox.c.chat_id == chat_id)
    row = connection.execute(of_chat.order_by(outbox.c.id).limit(1)).first()
    return (row.id, Outgoing(*row[1:])) if row else None


def remove(connection: Connection, row_id: int) -> None:
    connection.execute(delete(outbox).where(outbox.c.id == row_id))


def move(connection: Connection, old_chat_id: int, new_chat_id: int) -> None:
    """A message's id means nothing in another chat, so replies become plain messages."""
    connection.execute(update(outbox).where(outbox.c.chat_id == old_chat_id).values(chat_id=new_chat_id, reply_to=None))


def backlog(connection: Connection) -> dict[int, int]:
    """How many messages wait for each chat."""
    return dict(connection.execute(select(outbox.c.chat_id, func.count()).group_by(outbox.c.chat_id)).all())
