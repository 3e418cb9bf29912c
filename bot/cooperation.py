"""Several processes on one database: each sweeps it for work, takes over from the dead, and may lead."""

import asyncio
from collections.abc import Callable, Coroutine
from time import monotonic
from typing import Any

from bot.metrics import Metrics
from bot.store.peers import Peers
from bot.store.transactions import UNAVAILABLE
from bot.telegram.lanes import back_off
from bot.telegram.service import TelegramService

SWEEP_SECONDS = 0.3
# A database that restarts forgets every lock, and the others need a moment to take theirs again.
REJOINING_SECONDS = 3.0


async def cooperate(
    peers: Peers, telegram: TelegramService, metrics: Metrics, lead: Callable[[], Coroutine[Any, Any, None]]
) -> None:
    """Until it is cancelled, or `lead` fails. `lead` runs in one process at a time."""
    leading: asyncio.Task[None] | None = None
    claimants: set[int] = set()
    failures, settled_at = 0, 0.0
    try:
        while not (leading and leading.done()):
            try:
                # The claims were read before this, so a process that is missing here has gone and is not just new.
                census = await asyncio.to_thread(peers.count)
                if census.leading and not leading:
                    leading = asyncio.create_task(lead())
                if failures:
                    failures, settled_at = 0, monotonic() + REJOINING_SECONDS
                if (dead := claimants - census.alive - {peers.me}) and monotonic() >= settled_at:
                    await telegram.release(dead, crashed=True)
                if peers.me in census.alive:
                    claimants = await telegram.sweep(has_peers=len(census.alive) > 1)
                await asyncio.sleep(0.05 if claimants - census.alive else SWEEP_SECONDS)
            except (*UNAVAILABLE, OSError) as error:
                failures += 1
                await _stop(leading)
                leading = None
                await back_off("Looking for work", error, min(failures, 3), metrics)
        leading.result()
    finally:
        await _stop(leading)


async def _stop(task: asyncio.Task[None] | None) -> None:
    if task:
        task.cancel()
        await asyncio.wait([task])
