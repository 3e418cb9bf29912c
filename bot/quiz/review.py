"""Spaced repetition. A missed fact becomes a card, and FSRS says when it is next due."""

from datetime import UTC, datetime, timedelta

from fsrs import Card, Rating, Scheduler
from sqlalchemy import Connection, delete, func, select

from bot.quiz.schema import cards
from bot.store.schema import now
from bot.store.upserts import upsert
from engine.quiz.grading import still_holds
from engine.quiz.messages import QuizQuestion
from kb.lookup import Knowledge

# What was just missed can be reviewed at once. One right answer then puts it off for a day or more.
LEARN_AHEAD = timedelta(minutes=10)
_SCHEDULER = Scheduler(learning_steps=[timedelta(minutes=1)], relearning_steps=[timedelta(minutes=1)])


def note(connection: Connection, person_id: int, question: QuizQuestion, right: bool, helped: bool) -> None:
    """Any quiz that asks for a card's fact counts as its review."""
    theirs = cards.c.person_id == person_id, cards.c.key == question.key()
    memory = connection.scalar(select(cards.c.memory).where(*theirs))
    if memory is None and right:
        return
    rating = Rating.Again if not right else Rating.Hard if helped else Rating.Good
    before = Card.from_dict(memory) if memory else Card(card_id=0)
    card, _ = _SCHEDULER.review_card(before, rating, now().replace(tzinfo=UTC))
    alone = question.model_copy(update={"text": question.standalone, "refers_back": 0})
    values = {
        "content": alone.model_dump(mode="json"),
        "memory": card.to_dict(),
        "due_at": card.due.replace(tzinfo=None),
    }
    row = upsert(connection, cards).values(person_id=person_id, key=question.key(), **values)
    connection.execute(row.on_conflict_do_update(index_elements=["person_id", "key"], set_=values))


def due(connection: Connection, person_id: int, most: int) -> list[QuizQuestion]:
    """The longest overdue first. A card whose fact has left the knowledge base is dropped."""
    knowledge, found = Knowledge(connection), list[QuizQuestion]()
    waiting = select(cards.c.content).where(cards.c.person_id == person_id, cards.c.due_at <= now() + LEARN_AHEAD)
    for content in connection.scalars(waiting.order_by(cards.c.due_at)).all():
        if still_holds(knowledge, question := QuizQuestion.model_validate(content)):
            found.append(question)
        else:
            drop(connection, person_id, question.key())
        if len(found) == most:
            break
    return found


def counts(connection: Connection, person_id: int) -> tuple[int, int]:
    """How many cards they have, and how many of those are due."""
    is_due = func.count().filter(cards.c.due_at <= now() + LEARN_AHEAD)
    row = connection.execute(select(func.count(), is_due).where(cards.c.person_id == person_id)).one()
    return row[0], row[1]


def next_due(connection: Connection, person_id: int) -> datetime | None:
    moment: datetime | None = connection.scalar(select(func.min(cards.c.due_at)).where(cards.c.person_id == person_id))
    return moment


def drop(connection: Connection, person_id: int, key: str) -> None:
    connection.execute(delete(cards).where(cards.c.person_id == person_id, cards.c.key == key))
