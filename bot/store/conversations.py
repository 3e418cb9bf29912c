"""Conversations, their turns, and what people thought of them."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, MappingResult, bindparam, delete, func, insert, select, update

from bot.store.schema import conversations, now, ratings, turns
from bot.store.text import storable
from engine.dialogue import MAX_HISTORY, Exchange, Language, Question, Reply

EVALUATION_CHAT = "ask:evaluation:"  # where an evaluation puts the replies that it sends for review

# Built once, since every message runs them.
_IS_OPEN_AT = (
    (conversations.c.chat == bindparam("at_chat"))
    & (conversations.c.topic == bindparam("at_topic"))
    & conversations.c.ended_at.is_(None)
)
_CURRENT = select(func.max(conversations.c.id)).where(_IS_OPEN_AT).correlate(None)
_IS_CURRENT = turns.c.conversation_id == _CURRENT.scalar_subquery()
_EXCHANGES = select(turns.c.question, turns.c.text.label("reply"), turns.c.about).order_by(turns.c.id.desc())
_HISTORY = _EXCHANGES.where(_IS_CURRENT).limit(MAX_HISTORY)
_START = insert(conversations).returning(conversations.c.id)
_RECORD = insert(turns).returning(turns.c.id)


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
    return _oldest_first(connection.execute(_HISTORY, _at(place)).mappings())


def question_of(connection: Connection, turn_id: int) -> Question | None:
    """A logged turn's question, with what came before it."""
    turn = connection.execute(select(turns).where(turns.c.id == turn_id)).first()
    if turn is None:
        return None
    # A copy has no history of its own, since others in it may ask to be forgotten.
    if original_id := turn.trace.get("copy_of"):
        original = question_of(connection, original_id)
        return Question(text=turn.question, history=original.history if original else (), language=turn.language)
    earlier = _EXCHANGES.where(turns.c.conversation_id == turn.conversation_id, turns.c.id < turn_id)
    before = turn.trace.get("history") or _oldest_first(connection.execute(earlier.limit(MAX_HISTORY)).mappings())
    return Question(text=turn.question, history=before, language=turn.language)


def record(connection: Connection, place: Place, person_id: int, question: Question, reply: Reply) -> Turn:
    values = reply.model_dump(mode="json")
    conversation_id = connection.scalar(_CURRENT, _at(place))
    if question.decoding:
        values["trace"]["variant"] = question.decoding
    # It came with the question, and is stored nowhere else.
    if question.history and place.chat.startswith("ask:") and "copy_of" not in reply.trace:
        values["trace"]["history"] = [exchange.model_dump(mode="json") for exchange in question.history]
    values |= {
        "text": storable(reply.text),
        "question": question.text,
        "language": question.language,
        "person_id": person_id,
        "conversation_id": conversation_id or connection.scalar(_START, place._asdict()),
    }
    return Turn(connection.execute(_RECORD, values).scalar_one(), place, question.language, reply)


def end(connection: Connection, place: Place) -> None:
    connection.execute(update(conversations).where(_IS_OPEN_AT).values(ended_at=now()), _at(place))


def move(connection: Connection, old_chat: str, new_chat: str) -> None:
    connection.execute(update(conversations).where(conversations.c.chat == old_chat).values(chat=new_chat))


def last_turn(connection: Connection, place: Place) -> Turn | None:
    return _latest(connection, _IS_CURRENT, **_at(place))


def turn_in_chat(connection: Connection, chat: str, turn_id: int) -> Turn | None:
    """Anyone can send any id, so a turn is found only from the chat that it was taken in."""
    return _latest(connection, turns.c.id == turn_id, conversations.c.chat == chat)


def rate(connection: Connection, turn_id: int, person_id: int, value: int) -> None:
    connection.execute(delete(ratings).where(ratings.c.turn_id == turn_id, ratings.c.person_id == person_id))
    connection.execute(insert(ratings).values(turn_id=turn_id, person_id=person_id, value=value))


def _at(place: Place) -> dict[str, object]:
    return {"at_chat": place.chat, "at_topic": place.topic}


def _oldest_first(rows: MappingResult) -> tuple[Exchange, ...]:
    return tuple(Exchange.model_validate(row) for row in reversed(rows.all()))


def _latest(connection: Connection, *conditions: ColumnElement[bool], **parameters: object) -> Turn | None:
    found = select(turns, conversations.c.chat, conversations.c.topic).join(conversations).where(*conditions)
    row = connection.execute(found.order_by(turns.c.id.desc()).limit(1), parameters).first()
    if row is None:
        return None
    return Turn(row.id, Place(row.chat, row.topic), row.language, Reply.model_validate(row, from_attributes=True))
