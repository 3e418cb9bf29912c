"""Sends the outbox: each chat's messages in order, at the pace that Telegram asks for."""

import logging
from functools import lru_cache

from aiolimiter import AsyncLimiter
from sqlalchemy import Connection
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, ReplyParameters
from telegram.error import BadRequest, ChatMigrated, Forbidden

from bot.store import outbox
from bot.store.outbox import Outgoing
from bot.store.text import storable
from bot.store.transactions import read, write
from bot.telegram.events import Upgraded
from bot.telegram.groups import follow_upgrade
from bot.telegram.lanes import Lanes
from bot.telegram.splitting import split
from kb.database import Database

logger = logging.getLogger(__name__)

# So many messages in so many seconds. Telegram's guidance is 1 a second in a chat, 20 a minute in a group.
PRIVATE_PACE = (3, 3.0)
GROUP_PACE = (3, 9.0)
OVERALL_PACE = (30, 1.0)


def enqueue(connection: Connection, message: Outgoing) -> None:
    """Each part of a long message is a row, so that a retry repeats none of the others. The buttons go last."""
    parts = split(storable(message.text))
    for number, part in enumerate(parts, start=1):
        outbox.add(connection, message._replace(text=part, keyboard=message.keyboard if number == len(parts) else ()))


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
        try:
            async with self._pace_of(chat_id), self._overall_pace:
                await self._send(message)
        except ChatMigrated as moved:
            await write(self._database, _forward, Upgraded(chat_id, moved.new_chat_id))
            self.lanes.wake(moved.new_chat_id)
            return False
        except (BadRequest, Forbidden) as refusal:
            logger.warning("Dropped a message that Telegram refused (%s).", refusal)
        await write(self._database, outbox.remove, row_id)
        return True

    async def _send(self, message: Outgoing) -> None:
        rows = [[InlineKeyboardButton(label, callback_data=data) for label, data in row] for row in message.keyboard]
        quote = ReplyParameters(message.reply_to, allow_sending_without_reply=True) if message.reply_to else None
        # With no parse mode, nothing in a fact or a name is taken for markup.
        await self._bot.send_message(
            message.chat_id,
            message.text,
            message_thread_id=message.topic or None,
            reply_parameters=quote,
            reply_markup=InlineKeyboardMarkup(rows) if rows else None,
            link_preview_options=LinkPreviewOptions(is_disabled=True),
        )


def _new_pace(chat_id: int) -> AsyncLimiter:
    return AsyncLimiter(*(GROUP_PACE if chat_id < 0 else PRIVATE_PACE))


def _forward(connection: Connection, upgrade: Upgraded) -> None:
    follow_upgrade(connection, upgrade)
    outbox.move(connection, upgrade.old_chat_id, upgrade.new_chat_id)
