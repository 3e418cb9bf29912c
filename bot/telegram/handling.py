"""One message's way through a turn and into the outbox, and what its sender sees meanwhile."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial

from sqlalchemy import Connection

from bot.conversation.messages import FrontEnd, Message, Response
from bot.conversation.turn import take_turn
from bot.conversation.words import WORDS
from bot.pending import PendingEngine
from bot.store import inbox, people
from bot.store.inbox import Item
from bot.store.outbox import Outgoing
from bot.store.schema import now
from bot.store.transactions import UNAVAILABLE, write
from bot.telegram.client import start_link
from bot.telegram.courier import Courier
from bot.telegram.events import Said
from bot.telegram.hearing import hear, is_too_long
from bot.telegram.places import Places
from bot.telegram.presence import keep_typing, menu
from bot.telegram.preview import Preview
from bot.telegram.rendering import enqueue
from bot.telegram.shared import Shared
from bot.telegram.words import NOTICES
from engine.remote.wire import EngineUnavailable
from engine.voice import MAX_SECONDS, Transcriber

PATIENCE_SECONDS = 3.0  # in the queue, before its sender is told why


@dataclass(frozen=True)
class Means:
    """What a message is answered with."""

    shared: Shared
    courier: Courier
    engine: PendingEngine
    places: Places
    transcriber: Transcriber | None
    told_to_wait: set[str] = field(default_factory=set)  # lanes, during this overload

    def is_overloaded(self) -> bool:
        return self.places.are_full() or not self.engine.is_available


class Handling:
    """Each public method ends with the message finished in the inbox, and returns the outcome."""

    def __init__(self, means: Means, item: Item, said: Said) -> None:
        self._means = means
        self._shared = means.shared
        self._item = item
        self._said = said
        self._preview = Preview(means.shared, means.courier, item, said)
        self._heard = ""
        self._is_delivered = False

    async def answer(self, admitted: bool) -> str:
        said, transcriber = self._said, self._means.transcriber
        if said.voice and transcriber:
            if not is_too_long(said.voice):
                async with self._waiting():
                    self._heard = await hear(self._shared.bot, transcriber, said.voice)
            if not self._heard:
                await write(self._shared.database, self._refuse_voice, is_too_long(said.voice))
                return "unheard"
        front_end = FrontEnd(
            menu=menu(),
            invitation_link=partial(start_link, self._shared.bot.username),
            waiting=self._waiting,
            on_text=self._preview.update,
            deliver=self._deliver,
        )
        message = Message(said.place, said.sender, self._heard or said.text, said.in_group, admitted)
        response = await take_turn(self._shared.database, self._means.engine, message, front_end)
        if not self._is_delivered:
            return await self.drop()
        return response.turn.reply.outcome if response.turn else "command"

    async def drop(self) -> str:
        await write(self._shared.database, inbox.finish, self._item.id)
        return "dropped"

    async def apologise(self) -> str:
        await write(self._shared.database, self._apologise)
        return "failed"

    @asynccontextmanager
    async def _waiting(self) -> AsyncIterator[None]:
        said = self._said
        typing = asyncio.create_task(keep_typing(self._shared.bot, said.chat_id, said.topic, self._means.is_overloaded))
        explaining = asyncio.create_task(self._explain_wait(after=PATIENCE_SECONDS))
        try:
            await self._means.engine.ready()
            async with self._means.places.held(said.chat_id, said.sender.account):
                explaining.cancel()
                yield
        except EngineUnavailable:
            if (now() - self._item.created_at).total_seconds() >= PATIENCE_SECONDS:
                await self._explain_wait()
            raise
        finally:
            typing.cancel()
            explaining.cancel()
            await self._preview.stop()
            if not self._means.is_overloaded():
                self._means.told_to_wait.clear()

    async def _explain_wait(self, after: float = 0) -> None:
        await asyncio.sleep(after)
        if self._means.is_overloaded() and not self._said.injected and self._said.lane not in self._means.told_to_wait:
            self._means.told_to_wait.add(self._said.lane)
            with suppress(*UNAVAILABLE):
                await write(self._shared.database, self._ask_to_wait)
                self._means.courier.lanes.wake(self._said.chat_id)

    def _ask_to_wait(self, connection: Connection) -> None:
        notices = NOTICES[people.language(connection, self._said.sender)]
        enqueue(connection, self._to, Response(notices.busy if self._means.engine.is_available else notices.not_ready))

    def _refuse_voice(self, connection: Connection, too_long: bool) -> None:
        notices = NOTICES[people.language(connection, self._said.sender)]
        self._deliver(
            connection, Response(notices.voice_too_long.format(seconds=MAX_SECONDS) if too_long else notices.unheard)
        )

    def _apologise(self, connection: Connection) -> None:
        self._deliver(connection, Response(WORDS[people.language(connection, self._said.sender)].apology))

    def _deliver(self, connection: Connection, response: Response) -> None:
        inbox.finish(connection, self._item.id)
        if self._heard and response.text:
            quoted = NOTICES[self._said.sender.locale].heard.format(words=self._heard)
            response = replace(response, text=f"{quoted}\n\n{response.text}")
        enqueue(connection, self._to._replace(replaces=self._preview.message_id), response)
        self._is_delivered = True

    @property
    def _to(self) -> Outgoing:
        return Outgoing(self._said.chat_id, self._said.topic, reply_to=self._said.reply_to)
