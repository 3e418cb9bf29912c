"""Conversations, their turns, and what people thought of them."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, delete, func, insert, select, update

from bot.store.schema import conversations, now, ratings, turns
from bot.store.text import storable
from engine.dialogue import MAX_HISTORY, Exchange, Language, Question, Reply


class Place(NamedTuple):
    """Where a conversation is held. Each has a history of its own."""

    chat: str
    topic: int = 0


class Turn(NamedTuple):
    id: int
    place: Place
    language: Language
    reply: Reply


def history(connection: Connection, place: Place) -> tuple[Exchange, ...]:
    rows = connection.execute(
        select(turns.c.question, turns.c.text.label("reply"), turns.c.about)
        .where(_is_current(place))
        .order_by(turns.c.id.desc())
        .limit(MAX_HISTORY)
    )
    return tuple(Exchange.model_validate(row) for row in reversed(rows.mappings().all()))


def record(connection: Connection, place: Place, person_id: int, question: Question, reply: Reply) -> Turn:
    start = insert(conversations).values(place._asdict()).returning(conversations.c.id)
    values = {
        **reply.model_dump(mode="json"),
        "text": storable(reply.text),
        "question": question.text,
        "language": question.language,
        "person_id": person_id,
        "conversation_id": connection.scalar(_current(place)) or connection.scalar(start),
    }
    turn_id = connection.execute(insert(turns).values(values).returning(turns.c.id)).scalar_one()
    return Turn(turn_id, place, question.language, reply)


def end(connection: Connection, place: Place) -> None:
    connection.execute(update(conversations).where(*_is_open_at(place)).values(ended_at=now()))


def move(connection: Connection, old_chat: str, new_chat: str) -> None:
    connection.execute(update(conversations).where(conversations.c.chat == old_chat).values(chat=new_chat))


def last_turn(connection: Connection, place: Place) -> Turn | None:
    return _latest(connection, _is_current(place))


def turn_in_chat(connection: Connection, chat: str, turn_id: int) -> Turn | None:
    """Anyone can send any id, so a turn is found only from the chat that it was taken in."""
    return _latest(connection, turns.c.id == turn_id, conversations.c.chat == chat)


def rate(connection: Connection, turn_id: int, person_id: int, value: int) -> None:
    connection.execute(delete(ratings).where(ratings.c.turn_id == turn_id, ratings.c.person_id == person_id))
    connection.execute(insert(ratings).values(turn_id=turn_id, person_id=person_id, value=value))


def _is_open_at(place: Place) -> tuple[ColumnElement[bool], ...]:
    return conversations.c.chat == place.chat, conversations.c.topic == place.topic, conversations.c.ended_at.is_(None)


def _current(place: Place) -> Select[int]:
    return select(func.max(conversations.c.id)).where(*_is_open_at(place)).correlate(None)


def _is_current(place: Place) -> ColumnElement[bool]:
    return turns.c.conversation_id == _current(place).scalar_subquery()


def _latest(connection: Connection, *conditions: ColumnElement[bool]) -> Turn | None:
    found = select(turns, conversations.c.chat, conversations.c.topic).join(conversations).where(*conditions)
    row = connection.execute(found.order_by(turns.c.id.desc()).limit(1)).first()
    if row is None:
        return None
    return Turn(row.id, Place(row.chat, row.topic), row.language, Reply.model_validate(row, from_attributes=True))
