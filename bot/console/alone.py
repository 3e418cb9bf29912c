"""The console without the bot. The model is loaded when a replay or the playground first needs it."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, closing
from datetime import UTC

from apscheduler.schedulers.background import BackgroundScheduler

from bot.app import until_signalled
from bot.console import accounts, jobs
from bot.console.routes import console
from bot.console.server import listen, serving
from bot.installation import load_engine, open_database
from bot.progress import import_progress
from bot.settings import Settings
from engine.collector import spare_what_is_loaded
from engine.dialogue import Answerer
from kb.database import Database
from kb.starter import load_starter_once

logger = logging.getLogger(__name__)


def run(settings: Settings) -> None:
    """Until SIGTERM or Ctrl-C."""
    with ExitStack() as stack:
        listener = stack.enter_context(listen(settings.console_host, settings.console_port))
        database = stack.enter_context(open_database(settings))
        with import_progress() as progress:
            load_starter_once(database, progress)
        scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
        jobs.schedule(scheduler, database)
        scheduler.start()
        stack.callback(scheduler.shutdown)
        answerer = _on_demand(lambda: stack.enter_context(closing(load_engine(settings, database))))
        spare_what_is_loaded()
        asyncio.run(until_signalled(_serve(settings, database, answerer, listener)))


def _on_demand(load: Callable[[], Answerer]) -> Callable[[], Awaitable[Answerer]]:
    loaded: list[Answerer] = []
    lock = asyncio.Lock()

    async def answerer() -> Answerer:
        async with lock:
            if not loaded:
                logger.info("Loading the model.")
                loaded.append(await asyncio.to_thread(load))
        return loaded[0]

    return answerer


async def _serve(
    settings: Settings, database: Database, answerer: Callable[[], Awaitable[Answerer]], listener: socket.socket
) -> None:
    port = listener.getsockname()[1]
    async with serving(console(database, settings, answerer, []), listener):
        if link := accounts.first_link(database, settings, port):
            print(link, flush=True)
        logger.info("The console is at %s. Ctrl-C stops it.", accounts.address(settings, port))
        await asyncio.Future()
