"""What the soak does to the bot. Each fault touches only the rig's own processes and files. Linux only."""

import asyncio
import resource
import time
from collections import Counter
from random import Random

from benchmarks.rig import Rig
from tests.bot_api import ApiError

OUTAGE_SECONDS = 1.5


class Faults:
    def __init__(self, rig: Rig, random: Random) -> None:
        self._rig = rig
        self._random = random
        self.counts: Counter[str] = Counter()
        self.interruptions: list[float] = []  # moments that can fall between a send and its record
        self.lost_receipts: set[tuple[int, int]] = set()  # chat and message
        self.stop_seconds: list[float] = []

    async def disturb(self, method: str) -> None:
        """Before each call to Telegram."""
        chance = self._random.random() if method in ("sendMessage", "getUpdates") else 1
        if chance < 0.01:
            self.counts["429s"] += 1
            raise ApiError(429, "Too Many Requests: retry after 1", retry_after=1)
        if chance < 0.03:
            self.counts["5xx errors"] += 1
            raise ApiError(self._random.choice([500, 502, 503]), "Server Error")

    def lose_receipt(self, chat_id: int, message_id: int) -> None:
        """After a message was accepted."""
        if self._random.random() < 0.002:
            self.counts["lost receipts"] += 1
            self.lost_receipts.add((chat_id, message_id))
            raise ApiError(504, "Gateway Timeout")

    async def kill(self) -> None:
        self.counts["kills"] += 1
        await self._restart(kill=True)

    async def terminate(self) -> None:
        self.counts["SIGTERMs"] += 1
        await self._restart(kill=False)

    async def cut_network(self) -> None:
        self.counts["network cuts"] += 1
        await self._rig.api.__aexit__()
        self.interruptions.append(time.monotonic())
        await asyncio.sleep(OUTAGE_SECONDS)
        await self._rig.api.__aenter__()

    async def restart_database(self) -> None:
        """SQLite has no server, so another writer holds it up instead."""
        self.counts["database outages"] += 1
        if postgres := self._rig.postgres:
            await asyncio.to_thread(postgres.stop)
            await asyncio.sleep(OUTAGE_SECONDS)
            await asyncio.to_thread(postgres.start)
        else:
            await asyncio.to_thread(self._hold_database)

    async def fill_disk(self) -> None:
        """The bots may grow no file. PostgreSQL turns read-only instead, as hosted servers do on a full disk."""
        self.counts["full disks"] += 1
        await asyncio.to_thread(self._refuse_writes, True)
        await asyncio.sleep(OUTAGE_SECONDS)
        await asyncio.to_thread(self._refuse_writes, False)

    async def _restart(self, kill: bool) -> None:
        bot = self._rig.bots.pop(self._random.randrange(len(self._rig.bots)))
        if bot.process.returncode is not None:
            raise RuntimeError(f"The bot stopped by itself:\n{''.join(bot.last_lines)}")
        start = time.monotonic()
        await bot.stop(kill)
        if kill:
            self.interruptions.append(time.monotonic())
        else:
            self.stop_seconds.append(time.monotonic() - start)
        await self._rig.start_bot()

    def _hold_database(self) -> None:
        with self._rig.database.write():
            time.sleep(OUTAGE_SECONDS)

    def _refuse_writes(self, refuse: bool) -> None:
        if postgres := self._rig.postgres:
            postgres.set_read_only(refuse)
        for bot in self._rig.bots:
            limit = 0 if refuse else resource.RLIM_INFINITY
            resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
