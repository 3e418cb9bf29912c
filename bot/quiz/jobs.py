"""The quiz's timers. Their due times are in the database, so they outlast a restart."""

from datetime import UTC, datetime, timedelta
from typing import Any

from apscheduler.schedulers.base import BaseScheduler
from sqlalchemy import Connection, Row, select, update

from bot.conversation import gate
from bot.conversation.messages import Response
from bot.quiz import review
from bot.quiz.moves import TIMER
from bot.quiz.reminders import next_time
from bot.quiz.rounds import deadline
from bot.quiz.schema import questions, quizzes, reminders
from bot.quiz.words import QUIZ_WORDS
from bot.store import people, schema
from bot.store.conversations import Place
from bot.store.people import Sender
from bot.telegram import outside
from engine.dialogue import Choice
from kb.database import Database

RETRY = timedelta(minutes=5)  # if a round's time-out could not be handled
REMINDERS_AT_ONCE = 200


def schedule(scheduler: BaseScheduler, database: Database) -> None:
    scheduler.add_job(lambda: end_rounds(database, schema.now()), "interval", seconds=1, name="end_rounds")
    scheduler.add_job(
        lambda: send_reminders(database, schema.now()),
        "interval",
        seconds=15,
        name="send_reminders",
        next_run_time=datetime.now(UTC),
    )


def end_rounds(database: Database, now: datetime) -> None:
    """The time-out queues behind the answers that came before it, so those still count."""
    with database.read() as connection:
        if not _to_move(connection, now):
            return
    with database.write() as connection:
        for row, is_unsent in _to_move(connection, now):
            due_at = deadline(row.seconds, now) if is_unsent else now + RETRY
            connection.execute(update(questions).where(questions.c.id == row.id).values(due_at=due_at))
            if not is_unsent:
                outside.inject(connection, Place(row.chat, row.topic), TIMER, f"/timeout {row.id}")


def _to_move(connection: Connection, now: datetime) -> list[tuple[Row[*tuple[Any, ...]], bool]]:
    """The rounds that are over, and those whose question is still unsent, so that their clock has yet to start."""
    timed = select(*questions.c["id", "text", "due_at"], *quizzes.c["chat", "topic", "seconds"]).join_from(
        questions, quizzes
    )
    rounds = [
        (row, any(row.text in text for text in outside.unsent(connection, Place(row.chat))))
        for row in connection.execute(timed.where(questions.c.due_at.is_not(None))).all()
    ]
    return [(row, is_unsent) for row, is_unsent in rounds if is_unsent or row.due_at <= now]


def send_reminders(database: Database, now: datetime) -> None:
    """One each, however many days were missed, and none on a day when nothing is due."""
    overdue = select(reminders, schema.people.c.account).join(schema.people).where(reminders.c.due_at <= now)
    with database.write() as connection:
        for row in connection.execute(overdue.limit(REMINDERS_AT_ONCE)).all():
            its = reminders.c.id == row.id
            connection.execute(update(reminders).where(its).values(due_at=next_time(row.minute, row.zone, now)))
            sender, (_, due) = Sender(row.account), review.counts(connection, row.person_id)
            if due and not gate.is_blocked(connection, sender):
                words = QUIZ_WORDS[people.language(connection, sender)]
                button = Choice(label=words.review_button, message="/review")
                outside.post(connection, Place(row.chat), Response(words.reminder.format(count=due), buttons=(button,)))
