"""The queue in front of the engine. A chat holds one place in it, and so does a person, however much they send."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from bot.metrics import Metrics

ENGINE_SECONDS = 600.0  # after which an answer counts as failed


class Places:
    def __init__(self, count: int, metrics: Metrics) -> None:
        self._free = asyncio.Semaphore(count)
        self._metrics = metrics
        self._holders: WeakValueDictionary[int | str, asyncio.Lock] = WeakValueDictionary()

    def are_full(self) -> bool:
        return self._free.locked()

    @asynccontextmanager
    async def held(self, chat_id: int, account: str) -> AsyncIterator[None]:
        # The person first, so that one who is busy elsewhere does not hold up this chat's other topics.
        person, chat = (self._holders.setdefault(key, asyncio.Lock()) for key in (account, chat_id))
        async with person, chat, self._free, asyncio.timeout(ENGINE_SECONDS):
            with self._metrics.engine_seconds.time():
                yield
