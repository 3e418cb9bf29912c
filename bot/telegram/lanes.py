"""Work that goes in order within a lane, and side by side across lanes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable

from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError

from bot.diagnostics import summary
from bot.metrics import Metrics
from bot.store.transactions import is_unavailable
from bot.telegram.client import in_seconds
from engine.remote.wire import EngineUnavailable

logger = logging.getLogger(__name__)


FIRST_RETRY_SECONDS = 0.25
LONGEST_RETRY_SECONDS = 8.0


def is_outage(error: Exception) -> bool:
    """Something that we depend on is away. It is no fault of the message in hand."""
    is_away = isinstance(error, NetworkError | RetryAfter | EngineUnavailable) and not isinstance(error, BadRequest)
    return is_away or is_unavailable(error)


async def back_off(doing: str, error: Exception, failures: int, metrics: Metrics) -> None:
    """Logs a failure, then waits: as long as Telegram asks, or else twice as long as the last time."""
    if isinstance(error, RetryAfter):
        seconds = in_seconds(error.retry_after)
    else:
        seconds = min(FIRST_RETRY_SECONDS * 2 ** min(failures - 1, 16), LONGEST_RETRY_SECONDS)
    is_expected = is_outage(error) or isinstance(error, TelegramError)
    cause = summary(error, quotable=is_expected)
    logger.warning("%s failed (%s). Trying again in %g s.", doing, cause, seconds, exc_info=not is_expected)
    metrics.retries.labels(type(error).__name__).inc()
    await asyncio.sleep(seconds)


class Lanes[K: Hashable]:
    """A woken lane has one task, which repeats `step` until that returns False, and tries it again if it raises."""

    def __init__(self, doing: str, step: Callable[[K], Awaitable[bool]], metrics: Metrics) -> None:
        self._doing = doing
        self._step = step
        self._metrics = metrics
        self._tasks: dict[K, asyncio.Task[None]] = {}
        self._woken: set[K] = set()
        self._is_closed = False

    def __contains__(self, lane: K) -> bool:
        return lane in self._tasks

    def __len__(self) -> int:
        return len(self._tasks)

    def wake(self, lane: K) -> None:
        self._woken.add(lane)
        if lane not in self._tasks and not self._is_closed:
            self._tasks[lane] = asyncio.create_task(self._drain(lane))

    async def close(self, grace_seconds: float) -> None:
        """What is unfinished after the grace is still in the database, for another process or the next start."""
        self._is_closed = True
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
                await back_off(self._doing, error, failures, self._metrics)
        del self._tasks[lane]
