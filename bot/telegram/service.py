"""Joins the parts of the Telegram front end: takes updates in, and picks up what waits in the database."""

import asyncio
import logging
from collections.abc import Collection, Coroutine
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection
from telegram import Update
from telegram.error import TelegramError

from bot.diagnostics import summary
from bot.pending import PendingEngine
from bot.store import inbox, outbox
from bot.store.transactions import UNAVAILABLE, is_unavailable, read, write
from bot.telegram.courier import Courier
from bot.telegram.events import Event, Pressed, Typed
from bot.telegram.handling import Means
from bot.telegram.inline import answer_inline
from bot.telegram.intake import Intake, Receipt
from bot.telegram.places import Places
from bot.telegram.poller import Poller
from bot.telegram.presence import publish_menu
from bot.telegram.shared import Shared
from bot.telegram.updates import event_of
from bot.telegram.webhook import Webhook
from bot.telegram.worker import Worker
from engine import voice

logger = logging.getLogger(__name__)

# For answering, then again for sending. Together they stay inside the ten seconds that `docker stop` allows.
GRACE_SECONDS = 2.5


class TelegramService:
    def __init__(self, shared: Shared, engine: PendingEngine) -> None:
        settings = shared.settings
        self._shared = shared
        self._courier = Courier(shared)
        transcriber = voice.Transcriber(settings.voice_model) if settings.hears_voice else None
        places = Places(settings.questions_at_once, shared.metrics)
        self._means = Means(shared, self._courier, engine, places, transcriber)
        self._intake = Intake(shared.bot.bot, settings.access == "open", self._means.is_overloaded)
        self._worker = Worker(self._means, self._intake)
        self._receiver = (
            Webhook(shared, self._take, settings.webhook_url) if settings.webhook_url else Poller(shared, self._take)
        )
        self.routes = [self._receiver.route] if isinstance(self._receiver, Webhook) else []
        self._courtesies: dict[str, asyncio.Task[object]] = {}
        self._has_peers = False
        self._unclaimed: set[str] = set()  # lanes, at the last sweep

    def is_receiving(self) -> bool:
        return self._receiver.failures == 0

    async def receive(self) -> None:
        """Until it is cancelled. Telegram allows one poller, so only the leader does this."""
        try:
            await publish_menu(self._shared.bot)
            await self._receiver.run()
        finally:
            self._receiver.failures = 0

    async def sweep(self, has_peers: bool) -> set[int]:
        """Picks up what jobs and other processes have left. Returns the processes that hold claims."""
        self._has_peers = has_peers
        lanes, chats, withdrawn = await read(self._shared.database, _survey, list(self._worker.in_hand))
        ours = (None, self._shared.process)
        unclaimed = {lane for lane, holder in lanes.items() if holder in ours and lane not in self._worker.lanes}
        for lane in unclaimed:
            if not self._should_leave_to_peers() or lane in self._unclaimed:
                self._worker.lanes.wake(lane)
        self._unclaimed = unclaimed
        for chat_id, holder in chats.items():
            if holder in ours and chat_id not in self._courier.lanes:
                self._courier.lanes.wake(chat_id)
        self._worker.abandon(withdrawn)
        return {holder for holder in (*lanes.values(), *chats.values()) if holder is not None}

    async def release(self, processes: Collection[int], crashed: bool) -> None:
        await write(self._shared.database, inbox.release, processes, crashed)
        await write(self._shared.database, outbox.release, processes)

    async def close(self) -> None:
        """Finishes what it can, and hands back the rest."""
        await self._worker.lanes.close(GRACE_SECONDS)
        await self._courier.close(GRACE_SECONDS)
        for courtesy in self._courtesies.values():
            courtesy.cancel()
        if self._means.transcriber:
            self._means.transcriber.close()
        with suppress(TimeoutError, *UNAVAILABLE):
            await asyncio.wait_for(self.release([self._shared.process], crashed=False), 1)

    async def _take(self, updates: list[dict[str, Any]]) -> None:
        """Commits them in order, or raises. One that can't be read would fail again, so it is skipped."""
        events: list[tuple[int, Event]] = []
        for raw in updates:
            try:
                event = event_of(Update.de_json(raw, self._shared.bot), self._shared.bot.bot)
            except Exception as error:
                self._skip(error)
                continue
            self._shared.metrics.updates.labels("read" if event else "ignored").inc()
            if isinstance(event, Typed):
                self._begin(event.sender.account, answer_inline(self._means, self._intake, event))
            elif event:
                events.append((raw["update_id"], event))
        if events:
            await self._commit(events)

    async def _commit(self, events: list[tuple[int, Event]]) -> None:
        try:
            receipts = await write(self._shared.database, self._intake.accept, events)
        except Exception as error:
            if is_unavailable(error):
                raise
            if len(events) == 1:
                return self._skip(error)
            for event in events:
                await self._commit([event])
        else:
            for (_, accepted), receipt in zip(events, receipts, strict=True):
                self._act(accepted, receipt)

    def _act(self, event: Event, receipt: Receipt) -> None:
        if receipt.lane and not self._should_leave_to_peers():
            self._worker.lanes.wake(receipt.lane)
        if receipt.chat_id:
            self._courier.lanes.wake(receipt.chat_id)
        self._worker.abandon(receipt.cancelled)
        if isinstance(event, Pressed):
            self._begin(event.query_id, self._shared.bot.answer_callback_query(event.query_id, receipt.toast))

    def _should_leave_to_peers(self) -> bool:
        """A busy process leaves new work for one sweep, so that one with room finds it first."""
        is_busy = len(self._worker.lanes) >= self._shared.settings.questions_at_once or not self._means.engine.is_ready
        return self._has_peers and is_busy

    def _skip(self, error: Exception) -> None:
        self._shared.metrics.updates.labels("unreadable").inc()
        logger.warning("Skipped an update that can't be read (%s).", summary(error))

    def _begin(self, key: str, courtesy: Coroutine[Any, Any, object]) -> None:
        """Work that is worth no retry. It takes the place of any with the same key."""

        def forget(task: asyncio.Task[Any]) -> None:
            if self._courtesies.get(key) is task:
                del self._courtesies[key]
            if not task.cancelled() and (error := task.exception()) and not isinstance(error, TelegramError):
                logger.warning("Couldn't answer a query (%s).", summary(error))

        if earlier := self._courtesies.get(key):
            earlier.cancel()
        task = self._courtesies[key] = asyncio.create_task(courtesy)
        task.add_done_callback(forget)


def _survey(
    connection: Connection, in_hand: list[int]
) -> tuple[dict[str, int | None], dict[int, int | None], set[int]]:
    return inbox.claims(connection), outbox.claims(connection), inbox.finished_among(connection, in_hand)
