"""Sends the outbox: each chat's messages in order, at the pace that Telegram asks for."""

import logging
from functools import lru_cache

from aiolimiter import AsyncLimiter
from sqlalchemy import Connection
from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, Forbidden

from bot.store import offers, outbox
from bot.store.outbox import Outgoing
from bot.store.transactions import read, write
from bot.telegram.events import Upgraded
from bot.telegram.groups import follow_upgrade
from bot.telegram.lanes import Lanes
from bot.telegram.sending import send
from kb.database import Database

logger = logging.getLogger(__name__)

# So many messages in so many seconds. Telegram's guidance is 1 a second in a chat, 20 a minute in a group.
PRIVATE_PACE = (3, 3.0)
GROUP_PACE = (3, 9.0)
OVERALL_PACE = (30, 1.0)


class Courier:
    def __init__(self, bot: Bot, database: Database) -> None:
        self._bot = bot
        self._database = database
        self._overall_pace = AsyncLimiter(*OVERALL_PACE)
        self._pace_of = lru_cache(maxsize=10_000)(_new_pace)
        self.lanes = Lanes("Sending a message", self._send_next)

    async def _send_next(self, chat_id: int) -> bool:
        """A 429, a 5xx or a network error is raised, and the lane tries the same message again."""
        waiting = await read(self._database, outbox.oldest, chat_id)
        if waiting is None:
            return False
        row_id, message = waiting
        poll_id = None
        try:
            async with self._pace_of(chat_id), self._overall_pace:
                poll_id = await send(self._bot, message)
        except ChatMigrated as moved:
            await write(self._database, _forward, Upgraded(chat_id, moved.new_chat_id))
            self.lanes.wake(moved.new_chat_id)
            return False
        except (BadRequest, Forbidden) as refusal:
            logger.warning("Dropped a message that Telegram refused (%s).", refusal)
        await write(self._database, _record, row_id, message, poll_id)
        return True


def _new_pace(chat_id: int) -> AsyncLimiter:
    return AsyncLimiter(*(GROUP_PACE if chat_id < 0 else PRIVATE_PACE))


def _forward(connection: Connection, upgrade: Upgraded) -> None:
    follow_upgrade(connection, upgrade)
    outbox.move(connection, upgrade.old_chat_id, upgrade.new_chat_id)


def _record(connection: Connection, row_id: int, message: Outgoing, poll_id: str | None) -> None:
    if message.poll and poll_id:
        offers.bind_to_poll(connection, message.poll["offer"], poll_id)
    outbox.remove(connection, row_id)
