"""Takes each conversation's messages from the inbox, in order, through a turn and into the outbox."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from weakref import WeakValueDictionary

from sqlalchemy import Connection
from telegram import Bot

from bot.conversation.messages import FrontEnd, Message, Response
from bot.conversation.turn import take_turn
from bot.conversation.words import WORDS
from bot.store import inbox, people
from bot.store.outbox import Outgoing
from bot.store.transactions import read, write
from bot.telegram.client import start_link
from bot.telegram.events import PAYLOAD, Said
from bot.telegram.intake import Intake, asks_to_join
from bot.telegram.presence import menu, typing
from bot.telegram.rendering import enqueue
from engine.dialogue import Answerer
from kb.database import Database

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
MAX_QUESTIONS_AT_ONCE = 8


class Worker:
    def __init__(
        self, bot: Bot, database: Database, answerer: Answerer, intake: Intake, wake_courier: Callable[[int], None]
    ) -> None:
        self._bot = bot
        self._database = database
        self._answerer = answerer
        self._intake = intake
        self._wake_courier = wake_courier
        self._engine_places = asyncio.Semaphore(MAX_QUESTIONS_AT_ONCE)
        self._chat_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def handle_next(self, lane: str) -> bool:
        """False if nothing was waiting."""
        item = await write(self._database, inbox.attempt_next, lane)
        if item is None:
            return False
        said = PAYLOAD.validate_python(item.payload)
        admitted = said.injected or await read(self._database, self._intake.admits, said.sender, said.chat_id)
        if not admitted and not asks_to_join(said):
            await write(self._database, inbox.finish, item.id)
        elif item.failures > MAX_ATTEMPTS:
            await write(self._database, _apologise, item.id, said)
            logger.error("Gave up on a message after %d attempts, and apologised.", MAX_ATTEMPTS)
        else:
            front_end = FrontEnd(
                menu=menu(),
                invitation_link=partial(start_link, self._bot.username),
                waiting=partial(self._waiting_for_engine, said),
                deliver=lambda connection, response: _deliver(connection, item.id, said, response),
            )
            message = Message(said.place, said.sender, said.text, said.in_group, admitted)
            await take_turn(self._database, self._answerer, message, front_end)
        self._wake_courier(said.chat_id)
        return True

    @asynccontextmanager
    async def _waiting_for_engine(self, said: Said) -> AsyncIterator[None]:
        """A chat holds one place in the queue, however many topics it floods."""
        chat_lock = self._chat_locks.setdefault(said.chat_id, asyncio.Lock())
        async with typing(self._bot, said.chat_id, said.topic), chat_lock, self._engine_places:
            yield


def _deliver(connection: Connection, item_id: int, said: Said, response: Response) -> None:
    enqueue(connection, Outgoing(said.chat_id, said.topic, reply_to=said.reply_to), response)
    inbox.finish(connection, item_id)


def _apologise(connection: Connection, item_id: int, said: Said) -> None:
    _deliver(connection, item_id, said, Response(WORDS[people.language(connection, said.sender)].apology))
