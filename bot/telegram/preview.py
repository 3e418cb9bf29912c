"""A long reply's checked sentences, shown as they come: as a draft in private, and by sparse edits in a group."""

import asyncio
from contextlib import suppress

from telegram.error import TelegramError

from bot.store import inbox
from bot.store.inbox import Item
from bot.store.outbox import Outgoing
from bot.store.text import storable
from bot.store.transactions import UNAVAILABLE, write
from bot.telegram.courier import Courier
from bot.telegram.events import Said
from bot.telegram.sending import send
from bot.telegram.shared import Shared
from bot.telegram.splitting import split

DRAFT_SECONDS = 1.0
EDIT_SECONDS = 4.0  # edits and sends share one budget
FIRST_EDIT_SECONDS = 1.5  # most replies are whole by then
LANDING_SECONDS = 5.0


class Preview:
    """The whole reply goes through the outbox in any case, so at any error the preview just stops."""

    def __init__(self, shared: Shared, courier: Courier, item: Item, said: Said) -> None:
        self._shared = shared
        self._courier = courier
        self._item_id = item.id
        self._said = said
        self._text = ""
        self._task: asyncio.Task[None] | None = None
        self._showing = asyncio.Lock()
        self.message_id = item.preview  # in a group: the message that the reply will replace

    def update(self, text: str) -> None:
        self._text = text
        self._task = self._task or asyncio.create_task(self._follow())

    async def stop(self) -> None:
        """Waits for a request that is under way, which must not arrive after the reply."""
        if self._task:
            try:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._showing.acquire(), LANDING_SECONDS)
            finally:
                self._task.cancel()

    async def _follow(self) -> None:
        shown = ""
        await asyncio.sleep(FIRST_EDIT_SECONDS if self._said.in_group else 0)
        with suppress(TelegramError, *UNAVAILABLE):
            while True:
                text = next(iter(split(storable(self._text), 4000)), "")
                if text and text != shown and await self._courier.spare_turn(self._said.chat_id):
                    async with self._showing:
                        await (self._edit(text) if self._said.in_group else self._draft(text))
                    shown = text
                await asyncio.sleep(EDIT_SECONDS if self._said.in_group else DRAFT_SECONDS)

    async def _draft(self, text: str) -> None:
        draft_id = 1 + self._item_id % 2**30
        await self._shared.bot.send_message_draft(self._said.chat_id, draft_id, text, self._said.topic or None)

    async def _edit(self, text: str) -> None:
        said = self._said
        sent = await send(
            self._shared.bot, Outgoing(said.chat_id, said.topic, f"{text} …", said.reply_to, self.message_id)
        )
        if sent["message_id"] != self.message_id:
            self.message_id = sent["message_id"]
            await write(self._shared.database, inbox.note, self._item_id, preview=sent["message_id"])
