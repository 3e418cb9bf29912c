"""Work that goes in order within a lane, and side by side across lanes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from telegram.error import RetryAfter, TelegramError

from bot.telegram.client import seconds_to_wait

logger = logging.getLogger(__name__)

K = TypeVar("K", bound=Hashable)

FIRST_RETRY_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 30.0


async def back_off(doing: str, error: Exception, failures: int) -> None:
    """Logs a failure, then waits: as long as Telegram asks, or else twice as long as the last time."""
    if isinstance(error, RetryAfter):
        seconds = seconds_to_wait(error)
    else:
        seconds = min(FIRST_RETRY_SECONDS * 2 ** min(failures - 1, 16), LONGEST_RETRY_SECONDS)
    traceback = None if isinstance(error, TelegramError) else error
    logger.warning("%s failed (%s). Trying again in %g s.", doing, error, seconds, exc_info=traceback)
    await asyncio.sleep(seconds)


class Lanes(Generic[K]):
    """A woken lane has one task, which repeats `step` until that returns False, and tries it again if it raises."""

    def __init__(self, doing: str, step: Callable[[K], Awaitable[bool]]) -> None:
        self._doing = doing
        self._step = step
        self._tasks: dict[K, asyncio.Task[None]] = {}
        self._woken: set[K] = set()

    def wake(self, lane: K) -> None:
        self._woken.add(lane)
        if lane not in self._tasks:
            self._tasks[lane] = asyncio.create_task(self._drain(lane))

    async def close(self, grace_seconds: float) -> None:
        """What is unfinished after the grace is still in the database, for the next start."""
        if self._tasks:
            await asyncio.wait(self._tasks.values(), timeout=grace_seconds)
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    async def _drain(self, lane: K) -> None:
        failures = 0
        while lane in self._woken:
            # Cleared first, so that a wake during the step is not lost.
            self._woken.remove(lane)
            try:
                if await self._step(lane):
                    self._woken.add(lane)
                failures = 0
            except Exception as error:
                failures += 1
                self._woken.add(lane)
                await back_off(self._doing, error, failures)
        del self._tasks[lane]
