"""How many messages one bot process handles, and what it adds to a turn, with an engine that answers at once.

Both are timed at the local Bot API server, from the update to the reply. It and the database share the bot's cores.
"""

import argparse
import asyncio
import statistics
import time

import psutil

from benchmarks.rig import DATABASES, Rig, rigged
from tests.bot_api import Chatter, eventually

ROUNDS = 3  # in each chat; a fourth message at once would wait for the chat's pace
QUESTION = "Where was she born?"


async def throughput(rig: Rig, messages: int) -> str:
    users = [Chatter(rig.api, 1 + number) for number in range(messages // ROUNDS)]
    bot = psutil.Process(rig.bots[0].process.pid)
    start, cpu = time.perf_counter(), sum(bot.cpu_times()[:2])
    for _ in range(ROUNDS):
        for user in users:
            user.say(QUESTION)
    for user in users:
        await eventually(lambda chat=user.chat: sum("Warsaw" in m["text"] for m in chat.from_bot) == ROUNDS, 600)  # type: ignore[misc]
    seconds, count = time.perf_counter() - start, ROUNDS * len(users)
    cpu = sum(bot.cpu_times()[:2]) - cpu
    return (
        f"{count / seconds:.0f} messages a second ({count} at once; {1000 * cpu / count:.1f} ms of the bot's CPU each)"
    )


async def latency(rig: Rig, samples: int) -> str:
    """One message at a time, each in a chat that already has a history."""
    arrived, times = asyncio.Event(), []

    async def notice(method: str) -> None:
        if method == "sendMessage":
            arrived.set()

    rig.api.on_call = notice
    for number in range(samples):
        await asyncio.sleep(0.03)
        arrived.clear()
        start = time.perf_counter()
        Chatter(rig.api, 1 + number).say(QUESTION)
        await arrived.wait()
        times.append(1000 * (time.perf_counter() - start))
    percentiles = statistics.quantiles(times, n=100)
    return f"{percentiles[49]:.1f} ms added to a turn at the median, {percentiles[94]:.1f} ms at the 95th percentile"


async def measure(kind: str, messages: int) -> None:
    async with rigged(kind) as rig:
        await rig.start_bot()
        print(f"{kind}: {await throughput(rig, messages)}", flush=True)
        await asyncio.sleep(3)  # for each chat's pace
        print(f"{kind}: {await latency(rig, min(200, messages // ROUNDS))}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES, nargs="+", default=DATABASES)
    parser.add_argument("--messages", type=int, default=3000)
    arguments = parser.parse_args()
    for kind in arguments.database:
        asyncio.run(measure(kind, arguments.messages))


if __name__ == "__main__":
    main()
