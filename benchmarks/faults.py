"""What the soak does to the bot. Each fault touches only the rig's own processes and files. Linux only."""

import asyncio
import resource
import time
from collections import Counter
from contextlib import suppress
from random import Random

import psutil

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
        """By a limit on the size of files, for whichever processes write the database."""
        self.counts["full disks"] += 1
        postgres = self._rig.postgres
        writers = postgres.process_ids() if postgres else [bot.process.pid for bot in self._rig.bots]
        self._limit_files(writers, 0)
        await asyncio.sleep(OUTAGE_SECONDS)
        self._limit_files(writers, resource.RLIM_INFINITY)
        if postgres:  # which gives up when it can't write its log
            await asyncio.to_thread(postgres.stop)
            await asyncio.to_thread(postgres.start)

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

    @staticmethod
    def _limit_files(process_ids: list[int], size: int) -> None:
        for process_id in process_ids:
            with suppress(psutil.NoSuchProcess):
                psutil.Process(process_id).rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
