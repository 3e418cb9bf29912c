"""Joins the parts of the Telegram front end, and starts and stops them in order."""

import asyncio
from contextlib import suppress

from telegram import Bot, Update

from bot.store import inbox, outbox
from bot.store.transactions import UNAVAILABLE, read, write
from bot.telegram.courier import Courier
from bot.telegram.events import Pressed
from bot.telegram.intake import Intake
from bot.telegram.lanes import Lanes
from bot.telegram.poller import Poller
from bot.telegram.presence import answer_press, publish_menu
from bot.telegram.updates import event_of
from bot.telegram.worker import Worker
from engine.dialogue import Answerer
from kb.database import Database

# For answering, then again for sending. Together they stay inside the ten seconds that `docker stop` allows.
GRACE_SECONDS = 3.0


class TelegramService:
    def __init__(self, bot: Bot, database: Database, answerer: Answerer, open_to_all: bool) -> None:
        self._bot = bot
        self._database = database
        self._intake = Intake(open_to_all)
        self._poller = Poller(bot, self._take)
        self._sending = Courier(bot, database).lanes
        worker = Worker(bot, database, answerer, self._intake, self._sending.wake)
        self._answering = Lanes("Handling a message", worker.handle_next)
        self._toasts: set[asyncio.Task[None]] = set()

    def is_receiving(self) -> bool:
        return self._poller.failures == 0

    async def run(self) -> None:
        """Until it is cancelled. It begins with whatever the last run left unfinished."""
        sweeping = asyncio.create_task(self._sweep())
        try:
            await publish_menu(self._bot)
            await self._poller.run()
        finally:
            sweeping.cancel()
            await self._answering.close(GRACE_SECONDS)
            await self._sending.close(GRACE_SECONDS)
            for toast in self._toasts:
                toast.cancel()

    async def _sweep(self) -> None:
        while True:
            with suppress(*UNAVAILABLE):
                for chat_id in await read(self._database, outbox.backlog):
                    self._sending.wake(chat_id)
                for lane in await read(self._database, inbox.backlog):
                    self._answering.wake(lane)
            await asyncio.sleep(0.5)

    async def _take(self, update: Update) -> None:
        event = event_of(update, self._bot.bot)
        if event is None:
            return
        receipt = await write(self._database, self._intake.accept, update.update_id, event)
        if receipt.lane:
            self._answering.wake(receipt.lane)
        if isinstance(event, Pressed):
            self._sending.wake(event.chat_id)
            toast = asyncio.create_task(answer_press(self._bot, event.query_id, receipt.toast))
            self._toasts.add(toast)
            toast.add_done_callback(self._toasts.discard)
