"""Real bot processes, by default with a scripted engine, between the local Bot API server and a real database."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import migrations
from kb.database import Database
from tests.bot_api import TOKEN, BotApi, eventually
from tests.postgres import Postgres, running_postgres

DATABASES = ("sqlite", "postgresql")


class BotProcess:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.last_lines: list[str] = []
        self.is_ready = False
        self._reading = asyncio.create_task(self._read_log())

    async def stop(self, kill: bool = False) -> int:
        with suppress(ProcessLookupError):
            self.process.kill() if kill else self.process.terminate()
        await self._reading
        return await self.process.wait()

    async def _read_log(self) -> None:
        assert self.process.stderr
        async for line in self.process.stderr:
            self.last_lines = [*self.last_lines[-9:], line.decode()]
            self.is_ready |= b"The engine is ready" in line


@dataclass
class Rig:
    api: BotApi
    database: Database
    postgres: Postgres | None
    environment: dict[str, str]
    bots: list[BotProcess] = field(default_factory=list)

    async def start_bot(self, real_engine: bool = False) -> None:
        program = ("-c", "from bot.cli import main; main()") if real_engine else ("-m", "tests.bot.scripted")
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, *program, "run"),
            env=self.environment,
            cwd=self.environment["TWINSAY_HOME"],
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
        )
        self.bots.append(bot := BotProcess(process))
        await eventually(lambda: bot.is_ready or process.returncode is not None, 900)
        if not bot.is_ready:
            raise RuntimeError(f"The bot did not start:\n{''.join(bot.last_lines)}")


@asynccontextmanager
async def rigged(kind: str, existing_home: Path | None = None) -> AsyncIterator[Rig]:
    """Both databases wait for the disk at each commit, as they do in service."""
    async with AsyncExitStack() as stack:
        home = str(existing_home or stack.enter_context(TemporaryDirectory()))
        postgres = stack.enter_context(running_postgres(durable=True)) if kind == "postgresql" else None
        url = postgres.url(postgres.new_database()) if postgres else f"sqlite:///{home}/twinsay.db"
        database = stack.enter_context(closing(Database(url)))
        migrations.upgrade(database)
        api = await stack.enter_async_context(BotApi())
        environment = {name: value for name, value in os.environ.items() if not name.startswith("TWINSAY_")} | {
            "PYTHONPATH": str(Path(__file__).parents[1]),
            "TWINSAY_HOME": home,
            "TWINSAY_DATABASE_URL": url,
            "TWINSAY_TELEGRAM_API": api.url,
            "TWINSAY_TELEGRAM_TOKEN": TOKEN,
            "TWINSAY_TELEGRAM_SENDS_PER_SECOND": "100000",
            "TWINSAY_ACCESS": "open",
            "TWINSAY_CONSOLE_PORT": "0",
        }
        rig = Rig(api, database, postgres, environment)
        try:
            yield rig
        finally:
            await asyncio.gather(*(bot.stop() for bot in rig.bots))
