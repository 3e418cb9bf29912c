"""What each button or poll option says when it is picked. Telegram carries only the offer's id."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from bot.store.schema import offers

LIFETIME = timedelta(days=30)


class Offer(NamedTuple):
    chat_id: int
    topic: int
    messages: Sequence[str]


def add(connection: Connection, offer: Offer) -> int:
    offer_id: int = connection.execute(insert(offers).returning(offers.c.id), offer._asdict()).scalar_one()
    return offer_id


def bind_to_poll(connection: Connection, offer_id: int, poll_id: str) -> None:
    connection.execute(update(offers).where(offers.c.id == offer_id).values(poll_id=poll_id))


def in_chat(connection: Connection, chat_id: int, offer_id: int) -> Offer | None:
    """Anyone can send any id, so an offer is found only from the chat that it was made in."""
    return _find(connection, offers.c.id == offer_id, offers.c.chat_id == chat_id)


def of_poll(connection: Connection, poll_id: str) -> Offer | None:
    return _find(connection, offers.c.poll_id == poll_id)


def move(connection: Connection, old_chat_id: int, new_chat_id: int) -> None:
    connection.execute(update(offers).where(offers.c.chat_id == old_chat_id).values(chat_id=new_chat_id))


def prune(connection: Connection, at: datetime) -> None:
    connection.execute(delete(offers).where(offers.c.created_at < at - LIFETIME))


def _find(connection: Connection, *conditions: ColumnElement[bool]) -> Offer | None:
    row = connection.execute(select(*offers.c[Offer._fields]).where(*conditions)).first()
    return Offer(*row) if row else None
