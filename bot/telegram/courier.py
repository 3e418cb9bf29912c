"""Sends the outbox: each chat's messages in order, at the pace that Telegram asks for."""

import asyncio
import logging
from functools import lru_cache
from typing import Any

from aiolimiter import AsyncLimiter
from sqlalchemy import Connection
from telegram.error import BadRequest, ChatMigrated, Forbidden

from bot.store import offers, outbox
from bot.store.outbox import Outgoing
from bot.store.transactions import write
from bot.telegram.events import Upgraded
from bot.telegram.groups import follow_upgrade
from bot.telegram.lanes import Lanes
from bot.telegram.sending import send
from bot.telegram.shared import Shared

logger = logging.getLogger(__name__)

# So many messages at once, and again in so many seconds. Telegram's guidance is 1 a second, or 20 a minute in a group.
PRIVATE_PACE = (3, 3.0)
GROUP_PACE = (3, 10.5)
LANDING_SECONDS = 1.5


class Courier:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        rate = shared.settings.telegram_sends_per_second
        burst = max(1, rate / 10)
        self._overall_pace = AsyncLimiter(burst, burst / rate)
        self._pace_of = lru_cache(maxsize=10_000)(_new_pace)
        self._in_flight: set[asyncio.Task[bool]] = set()
        # What Telegram has accepted while the database could not record it: the row, and the message that it became.
        self._unrecorded: dict[int, tuple[int, Outgoing, dict[str, Any]]] = {}
        self.lanes = Lanes("Sending a message", self._send_next, shared.metrics)

    async def spare_turn(self, chat_id: int) -> bool:
        """Takes a turn at the chat's pace for a preview, unless that would overtake or delay a real message."""
        pace = self._pace_of(chat_id)
        if chat_id in self.lanes or not (pace.has_capacity(2) and self._overall_pace.has_capacity()):
            return False
        async with pace, self._overall_pace:
            return True

    async def close(self, grace_seconds: float) -> None:
        """A request that is under way gets a moment longer: cut off, it would be sent twice."""
        await self.lanes.close(grace_seconds)
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=LANDING_SECONDS)
        for task in self._in_flight:
            task.cancel()

    async def _send_next(self, chat_id: int) -> bool:
        """A 429, a 5xx or a network error is raised, and the lane tries the same message again."""
        if chat_id in self._unrecorded:
            return await self._record(chat_id)
        waiting = await write(self._shared.database, outbox.claim_next, chat_id, self._shared.process)
        if waiting is None:
            return False
        async with self._pace_of(chat_id), self._overall_pace:
            task = asyncio.create_task(self._send(*waiting))
        self._in_flight.add(task)
        task.add_done_callback(self._in_flight.discard)
        return await asyncio.shield(task)

    async def _send(self, row_id: int, message: Outgoing) -> bool:
        try:
            sent = await send(self._shared.bot, message)
            self._shared.metrics.sends.labels("sent").inc()
        except ChatMigrated as moved:
            await write(self._shared.database, _forward, Upgraded(message.chat_id, moved.new_chat_id))
            self.lanes.wake(moved.new_chat_id)
            return False
        except (BadRequest, Forbidden) as refusal:
            sent = {}
            self._shared.metrics.sends.labels("refused").inc()
            logger.warning("Dropped a message that Telegram refused (%s).", refusal)
        self._unrecorded[message.chat_id] = row_id, message, sent
        return await self._record(message.chat_id)

    async def _record(self, chat_id: int) -> bool:
        has_more = await write(self._shared.database, _remove, *self._unrecorded[chat_id])
        del self._unrecorded[chat_id]
        return has_more


def _new_pace(chat_id: int) -> AsyncLimiter:
    return AsyncLimiter(*(GROUP_PACE if chat_id < 0 else PRIVATE_PACE))


def _forward(connection: Connection, upgrade: Upgraded) -> None:
    follow_upgrade(connection, upgrade)
    outbox.move(connection, upgrade.old_chat_id, upgrade.new_chat_id)


def _remove(connection: Connection, row_id: int, message: Outgoing, sent: dict[str, Any]) -> bool:
    if message.poll and "poll" in sent:
        offers.bind_to_poll(connection, message.poll["offer"], sent["poll"]["id"])
    return outbox.remove(connection, row_id, message.chat_id)
