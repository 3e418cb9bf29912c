"""The quiz questions that were played between a conversation's turns."""

from collections import defaultdict
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from bot.quiz.schema import attempts, questions, quizzes
from bot.store.conversations import Place
from bot.store.schema import people

MOST_QUESTIONS = 200


class Played(NamedTuple):
    created_at: datetime  # when it was asked
    question: Row[*tuple[Any, ...]]
    attempts: list[Row[*tuple[Any, ...]]]


def played(connection: Connection, place: Place, since: datetime, until: datetime) -> list[Played]:
    here = quizzes.c.chat == place.chat, quizzes.c.topic == place.topic
    asked = select(*questions.c["id", "asked_at", "position", "text", "answer", "wording", "fact"]).join(quizzes)
    asked = asked.where(*here, questions.c.asked_at >= since, questions.c.asked_at < until)
    rows = connection.execute(asked.order_by(questions.c.asked_at).limit(MOST_QUESTIONS)).all()
    given = select(attempts, *people.c["name", "account"]).join(people).order_by(attempts.c.id)
    by_question = defaultdict(list)
    for attempt in connection.execute(given.where(attempts.c.question_id.in_([row.id for row in rows]))):
        by_question[attempt.question_id].append(attempt)
    return [Played(row.asked_at, row, by_question[row.id]) for row in rows]
