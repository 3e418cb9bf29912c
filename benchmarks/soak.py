"""Drives many chats through real bot processes while everything fails, then checks every message's turn and reply."""

import argparse
import asyncio
import sys
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from random import Random

from benchmarks.faults import Faults
from benchmarks.rig import DATABASES, Rig, rigged
from bot.conversation.words import WORDS
from bot.store import inbox, log, outbox
from bot.store.transactions import UNAVAILABLE, read
from bot.telegram.words import NOTICES
from tests.bot_api import Chatter
from tests.bot_api.rules import JsonObject

LIFE_SECONDS = 0.6  # of work between two faults
DRAIN_SECONDS = 300.0


@dataclass
class Result:
    faults: dict[str, int]
    slowest_stop: float
    turns: int = 0
    apologies: int = 0
    sent_twice: int = 0
    problems: list[str] = field(default_factory=list)


class Soak:
    def __init__(self, rig: Rig, chats: int, seed: int) -> None:
        self._rig = rig
        self._random = Random(seed)
        self._faults = Faults(rig, self._random)
        self._users = [Chatter(rig.api, n, group=-n if n % 10 == 0 else None) for n in range(1, chats + 1)]
        self._asked: dict[Chatter, list[str]] = {user: [] for user in self._users}
        self._updates: list[JsonObject] = []
        self._accepted_at: dict[tuple[int, int], float] = {}

    async def run(self, messages: int, kills: int) -> Result:
        api, faults = self._rig.api, self._faults
        api.on_call, api.on_accepted = faults.disturb, self._accepted
        others = [faults.terminate, faults.cut_network, faults.restart_database, faults.fill_disk]
        plan = [faults.kill] * kills + others * max(1, kills // 16)
        self._random.shuffle(plan)
        for step, fault in enumerate(plan):
            share = range(messages * step // len(plan), messages * (step + 1) // len(plan))
            talking = asyncio.create_task(self._talk(share))
            await asyncio.sleep(LIFE_SECONDS * self._random.uniform(0.5, 1))
            await fault()
            await talking
        await self._drain()
        return self._check()

    async def _talk(self, numbers: range) -> None:
        api = self._rig.api
        for number in numbers:
            user = self._random.choice(self._users)
            text = "Fail" if number % 500 == 50 else f"{self._random.choice(['Quick', 'Ponder'])} {number}"
            self._asked[user].append(text)
            self._updates.append(user.say(f"/ask {text}"))
            if number % 25 == 0:
                self._faults.counts["repeated updates"] += 1
                api.push(**self._random.choice(self._updates))
            if number % 500 == 20:
                self._faults.counts["unreadable updates"] += 1
                api.push(message={"text": "No chat, no date"})
            await asyncio.sleep(LIFE_SECONDS / len(numbers))

    def _accepted(self, chat_id: int, message_id: int) -> None:
        self._accepted_at[chat_id, message_id] = time.monotonic()
        self._faults.lose_receipt(chat_id, message_id)

    async def _drain(self) -> None:
        deadline, is_busy = time.monotonic() + DRAIN_SECONDS, True
        while is_busy and time.monotonic() < deadline:
            await asyncio.sleep(0.2)
            with suppress(*UNAVAILABLE):
                is_busy = bool(self._rig.api.unacknowledged) or await read(
                    self._rig.database, lambda connection: inbox.backlog(connection) + outbox.backlog(connection) > 0
                )

    def _check(self) -> Result:
        result = Result(dict(self._faults.counts), max(self._faults.stop_seconds))
        stored = defaultdict(list)
        with self._rig.database.read() as connection:
            for turn in log.entries(connection):
                stored[turn["chat"]].append(turn["question"])
                result.turns += 1
        for user, asked in self._asked.items():
            chat_id = user.chat.json["id"]
            if stored[f"telegram:{chat_id}"] != [text for text in asked if text != "Fail"]:
                result.problems.append(
                    f"chat {chat_id} asked {asked}, but has the turns {stored[f'telegram:{chat_id}']}"
                )
            expected = [WORDS["en"].apology if text == "Fail" else f"Re: {text}" for text in asked]
            if (heard := self._replies(user, result)) != [text for text, _ in groupby(expected)]:
                result.problems.append(f"chat {chat_id} asked {asked}, but heard {heard}")
            result.apologies += asked.count("Fail")
        result.problems += map(str, self._rig.api.violations)
        return result

    def _replies(self, user: Chatter, result: Result) -> list[str]:
        """Each once. A repeat is counted, and is a problem unless a fault fell between the two copies."""
        chat_id, replies = user.chat.json["id"], []
        answers = [m for m in user.chat.from_bot if m["text"] not in (NOTICES["en"].busy, NOTICES["en"].not_ready)]
        for text, copies in groupby(answers, key=lambda message: message["text"].partition("\n")[0]):
            replies.append(text)
            ids = [(chat_id, message["message_id"]) for message in copies]
            for first, second in pairwise(ids):
                result.sent_twice += 1
                # Telegram may still read a request after its sender has died.
                start, end = self._accepted_at[first] - 0.25, self._accepted_at[second]
                was_interrupted = any(start < moment < end for moment in self._faults.interruptions)
                if not was_interrupted and first not in self._faults.lost_receipts:
                    result.problems.append(f"chat {chat_id} heard {text!r} twice, with no fault to explain it")
        return replies


async def soak(kind: str, chats: int, messages: int, kills: int, processes: int = 1, seed: int = 0) -> Result:
    async with rigged(kind) as rig:
        await asyncio.gather(*(rig.start_bot() for _ in range(processes)))
        return await Soak(rig, chats, seed).run(messages, kills)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", dest="kind", choices=DATABASES, default="sqlite")
    for name, default in {"chats": 200, "messages": 5000, "kills": 50, "processes": 1, "seed": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    result = asyncio.run(soak(**vars(parser.parse_args())))
    print("Faults:", ", ".join(f"{count} {name}" for name, count in sorted(result.faults.items())))
    print(f"{result.turns} turns, {result.apologies} apologies for messages that always fail.")
    print(f"{result.sent_twice} replies were sent twice. The slowest SIGTERM took {result.slowest_stop:.1f} s.")
    print("\n".join(result.problems) or "Nothing was lost, out of order, or repeated without cause.")
    sys.exit(bool(result.problems))


if __name__ == "__main__":
    main()
