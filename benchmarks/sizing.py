"""What a message costs with the default model and the starter knowledge: time at full load, memory and disk."""

import argparse
import asyncio
import time

import psutil
from sqlalchemy import text

from benchmarks.rig import DATABASES, Rig, rigged
from bot.store import inbox, outbox
from bot.store.transactions import read
from kb.database import Database
from kb.lookup import reading
from tests.bot_api import Chatter

CONVERSATION = ("What is the capital of {}?", "What currency does it use?", "Which countries border it?")
_SIZE = {
    "sqlite": "SELECT page_size * page_count FROM pragma_page_size, pragma_page_count",
    "postgresql": "SELECT pg_database_size(current_database())",
}


def countries(database: Database, most: int) -> list[str]:
    with reading(database) as knowledge:
        capitals = [entity.id for entity in knowledge.find("capital")]
        subjects = {fact.subject_id for prop in capitals for fact in knowledge.facts_in_small_sources(prop)}
        return sorted(entity.label("en") for entity in knowledge.entities(subjects).values())[:most]


async def size(rig: Rig) -> int:
    query = text(_SIZE[rig.database.engine.name])
    return int(await read(rig.database, lambda connection: connection.scalar(query)))


async def is_idle(rig: Rig) -> bool:
    if rig.api.unacknowledged:
        return False
    return not await read(rig.database, lambda connection: inbox.backlog(connection) + outbox.backlog(connection))


async def measure(kind: str, chats: int) -> None:
    async with rigged(kind) as rig:
        await rig.start_bot(real_engine=True)
        names = countries(rig.database, chats)
        before, start = await size(rig), time.perf_counter()
        for question in CONVERSATION:
            for number, name in enumerate(names, start=1):
                Chatter(rig.api, number).say(question.format(name))
        while not await is_idle(rig):  # noqa: ASYNC110 (another process is at work)
            await asyncio.sleep(0.2)
        seconds, count = time.perf_counter() - start, len(names) * len(CONVERSATION)
        memory = psutil.Process(rig.bots[0].process.pid).memory_info().rss
        await asyncio.sleep(10)  # for the console's index
        disk = (await size(rig) - before) / count
        print(f"{count / seconds:.1f} messages a second, {memory / 1e9:.1f} GB of memory, {disk / 1e3:.1f} kB a turn")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", dest="kind", choices=DATABASES, default="sqlite")
    parser.add_argument("--chats", type=int, default=100)
    asyncio.run(measure(**vars(parser.parse_args())))


if __name__ == "__main__":
    main()
