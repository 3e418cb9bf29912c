"""Quizzes, their questions and the answers that were given."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, bindparam, delete, insert, select, update

from bot.quiz.schema import appeals, attempts, questions, quizzes
from bot.store.conversations import Place
from bot.store.schema import now, people
from bot.store.upserts import upsert
from engine.dialogue import Language
from engine.quiz.messages import QuizQuestion, QuizTopic

REMEMBERED_QUESTIONS = 300  # of a chat, which later quizzes try not to ask again

_HERE = quizzes.c.chat == bindparam("chat"), quizzes.c.topic == bindparam("topic")
_LATEST = select(quizzes).where(*_HERE).order_by(quizzes.c.id.desc()).limit(1)


class Quiz(NamedTuple):
    id: int
    place: Place
    in_group: bool
    title: str
    about: QuizTopic | None  # None for a review
    language: Language
    length: int
    seed: int
    with_choices: bool
    seconds: int | None


class Asked(NamedTuple):
    id: int
    quiz_id: int
    position: int
    content: QuizQuestion
    hints: int
    with_choices: bool
    strayed: bool
    asked_at: datetime | None
    closed_at: datetime | None


class Attempt(NamedTuple):
    id: int
    question_id: int
    person_id: int
    name: str
    given: str | None
    is_right: bool


def running(connection: Connection, place: Place) -> Quiz | None:
    row = connection.execute(_LATEST, place._asdict()).first()
    if row is None or row.ended_at:
        return None
    about = QuizTopic.model_validate(row.about) if row.about else None
    rest = row.language, row.length, row.seed, row.with_choices, row.seconds
    return Quiz(row.id, place, row.person_id is None, row.title, about, *rest)


def begin(connection: Connection, quiz: Quiz, person_id: int, first: Sequence[QuizQuestion]) -> Quiz:
    """It takes the place of any that is running. The id that it comes with is ignored."""
    end(connection, quiz.place)
    values = {name: getattr(quiz, name) for name in ("title", "language", "length", "seed", "with_choices", "seconds")}
    values |= quiz.place._asdict() | {"person_id": None if quiz.in_group else person_id}
    row = insert(quizzes).values(about=quiz.about and quiz.about.model_dump(), **values)
    quiz = quiz._replace(id=connection.execute(row.returning(quizzes.c.id)).scalar_one())
    for position, question in enumerate(first, start=1):
        add_question(connection, quiz, position, question)
    return quiz


def change(connection: Connection, quiz: Quiz, **values: object) -> None:
    connection.execute(update(quizzes).where(quizzes.c.id == quiz.id).values(values))


def end(connection: Connection, place: Place) -> None:
    if quiz := running(connection, place):
        its = questions.c.quiz_id == quiz.id
        change(connection, quiz, ended_at=now())
        connection.execute(delete(questions).where(its, questions.c.asked_at.is_(None)))
        connection.execute(update(questions).where(its, questions.c.closed_at.is_(None)).values(due_at=None))


def move(connection: Connection, old_chat: str, new_chat: str) -> None:
    connection.execute(update(quizzes).where(quizzes.c.chat == old_chat).values(chat=new_chat))


def add_question(connection: Connection, quiz: Quiz, position: int, question: QuizQuestion) -> None:
    """Another process may have prepared this one first, and then that one stands."""
    row = upsert(connection, questions).values(
        quiz_id=quiz.id,
        position=position,
        text=question.text,
        answer=question.answer,
        wording=question.wording,
        fact=question.fact.model_dump(),
        key=question.key(),
        content=question.model_dump(mode="json"),
    )
    connection.execute(row.on_conflict_do_nothing())


def questions_of(connection: Connection, quiz: Quiz) -> list[Asked]:
    """In order: those that were asked, and then those that are only prepared."""
    return _asked(connection, select(questions).where(questions.c.quiz_id == quiz.id).order_by(questions.c.position))


def last_closed(connection: Connection, place: Place, question_id: int | None = None) -> Asked | None:
    """Anyone can send any id, so a question is found only from the chat that it was asked in."""
    found = select(questions).join(quizzes).where(*_in(place, question_id), questions.c.closed_at.is_not(None))
    return next(iter(_asked(connection, found.order_by(questions.c.id.desc()).limit(1))), None)


def update_question(connection: Connection, asked: Asked, **values: object) -> None:
    connection.execute(update(questions).where(questions.c.id == asked.id).values(values))


def stray(connection: Connection, quiz: Quiz) -> None:
    """Other names were shown while the question was open, so a pronoun cannot reach back across it."""
    is_open = questions.c.asked_at.is_not(None), questions.c.closed_at.is_(None)
    connection.execute(update(questions).where(questions.c.quiz_id == quiz.id, *is_open).values(strayed=True))


def recent_keys(connection: Connection, place: Place) -> frozenset[str]:
    found = select(questions.c.key).join(quizzes).where(*_in(place), questions.c.asked_at.is_not(None))
    return frozenset(connection.scalars(found.order_by(questions.c.id.desc()).limit(REMEMBERED_QUESTIONS)))


def attempts_in(connection: Connection, quiz: Quiz) -> list[Attempt]:
    columns = *attempts.c["id", "question_id", "person_id"], people.c.name, *attempts.c["given", "is_right"]
    found = select(*columns).select_from(attempts.join(questions).join(people)).where(questions.c.quiz_id == quiz.id)
    return [Attempt(*row) for row in connection.execute(found.order_by(attempts.c.id))]


def add_attempt(
    connection: Connection, asked: Asked, person_id: int, number: int, given: str | None, is_right: bool
) -> None:
    values = {"question_id": asked.id, "person_id": person_id, "number": number, "given": given, "is_right": is_right}
    connection.execute(insert(attempts).values(values))


def last_miss(connection: Connection, place: Place, person_id: int, question_id: int | None) -> tuple[int, str] | None:
    """The attempt's id, and what was given."""
    found = select(attempts.c.id, attempts.c.given).select_from(attempts.join(questions).join(quizzes))
    theirs = attempts.c.person_id == person_id, ~attempts.c.is_right, attempts.c.given.is_not(None)
    row = connection.execute(found.where(*_in(place, question_id), *theirs).order_by(attempts.c.id.desc())).first()
    return (row.id, row.given) if row else None


def appeal(connection: Connection, attempt_id: int) -> bool:
    """False if it had been appealed before."""
    row = upsert(connection, appeals).values(attempt_id=attempt_id).on_conflict_do_nothing()
    return connection.scalar(row.returning(appeals.c.id)) is not None


def upheld_answers(connection: Connection, key: str) -> list[str]:
    found = select(attempts.c.given).select_from(appeals.join(attempts).join(questions))
    return list(connection.scalars(found.where(questions.c.key == key, appeals.c.upheld)))


def _in(place: Place, question_id: int | None = None) -> list[ColumnElement[bool]]:
    here = [quizzes.c.chat == place.chat, quizzes.c.topic == place.topic]
    return here if question_id is None else [*here, questions.c.id == question_id]


def _asked(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Asked]:
    rows = connection.execute(query.with_only_columns(*questions.c[Asked._fields]))
    return [Asked(*row)._replace(content=QuizQuestion.model_validate(row.content)) for row in rows]
