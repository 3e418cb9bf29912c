"""Poses the next questions while the players think, so that none of them waits for the model."""

import asyncio
import logging
from weakref import WeakKeyDictionary

from sqlalchemy import Connection

from bot.quiz import store
from bot.quiz.store import Quiz
from bot.store import conversations
from bot.store.conversations import Place
from bot.store.transactions import read, write
from engine.dialogue import Answerer
from engine.quiz.messages import Posed, QuizRequest
from kb.database import Database

logger = logging.getLogger(__name__)

AHEAD = 2  # questions

# The one task in this process that prepares each quiz. What it makes is in the database, so a restart loses little.
_working: WeakKeyDictionary[Database, dict[Place, asyncio.Task[None]]] = WeakKeyDictionary()
_background: set[asyncio.Task[None]] = set()


async def is_ready(database: Database, place: Place) -> bool:
    """Whether the question after the open one is stored, or known not to exist."""
    return await read(database, _wanted, place, 1) is None


async def prepare(database: Database, answerer: Answerer, place: Place, ahead: int = 1) -> None:
    working = _working.setdefault(database, {})
    while wanted := await read(database, _wanted, place, ahead):
        if place not in working:
            working[place] = asyncio.create_task(_pose(database, answerer, *wanted))
            working[place].add_done_callback(lambda _: working.pop(place))
        await asyncio.shield(working[place])


def prepare_meanwhile(database: Database, answerer: Answerer, place: Place) -> None:
    async def quietly() -> None:
        try:
            await prepare(database, answerer, place, AHEAD)
        except Exception:  # it is tried again when the question is needed
            logger.exception("Couldn't prepare a quiz's next question.")

    _background.add(task := asyncio.create_task(quietly()))
    task.add_done_callback(_background.discard)


def _wanted(connection: Connection, place: Place, ahead: int) -> tuple[Quiz, QuizRequest] | None:
    quiz = store.running(connection, place)
    if not quiz or not quiz.about:
        return None
    stored = store.questions_of(connection, quiz)
    if len(stored) >= quiz.length or sum(not question.asked_at for question in stored) >= ahead:
        return None
    return quiz, QuizRequest(
        topic=quiz.about,
        history=conversations.history(connection, place),
        asked=tuple(question.content for question in stored),
        stale=store.recent_keys(connection, place),
        language=quiz.language,
        seed=quiz.seed,
    )


async def _pose(database: Database, answerer: Answerer, quiz: Quiz, request: QuizRequest) -> None:
    await write(database, _keep, quiz, len(request.asked), await answerer.pose(request))


def _keep(connection: Connection, quiz: Quiz, before: int, posed: Posed) -> None:
    still = store.running(connection, quiz.place)
    if still and still.id == quiz.id and posed.question:
        store.add_question(connection, quiz, before + 1, posed.question)
    elif still and still.id == quiz.id:
        store.change(connection, quiz, length=before)
