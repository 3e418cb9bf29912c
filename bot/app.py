"""Starts and stops the bot, its jobs and its console."""

import asyncio
import logging
import os
import signal
import socket
from collections.abc import Coroutine
from contextlib import ExitStack, closing, suppress
from threading import Timer
from typing import Any

from bot.console.accounts import first_link
from bot.console.health import health_routes
from bot.console.routes import console
from bot.console.server import listen, serving
from bot.cooperation import cooperate
from bot.installation import load_engine, open_database
from bot.jobs import running_jobs
from bot.metrics import Metrics
from bot.ownership import owner_invitation
from bot.pending import PendingEngine
from bot.settings import Settings
from bot.store import people
from bot.store.peers import Peers
from bot.telegram.client import connect, identify
from bot.telegram.service import TelegramService
from bot.telegram.shared import Shared
from engine.collector import spare_what_is_loaded
from engine.dialogue import Answerer
from kb.database import Database

logger = logging.getLogger(__name__)

STOP_SECONDS = 9.0


def run(settings: Settings) -> None:
    """Until SIGTERM or Ctrl-C. What can fail quickly is tried before the model is loaded."""
    with ExitStack() as stack:
        listener = stack.enter_context(listen(settings.console_host, settings.console_port))
        username = asyncio.run(identify(settings))
        database = stack.enter_context(open_database(settings))
        with database.read() as connection:
            has_owner = people.has_owner(connection)
        if not has_owner:
            print(owner_invitation(database, username), flush=True)
        if link := first_link(database, settings, listener.getsockname()[1]):
            print(link, flush=True)
        spare_what_is_loaded()
        engine = PendingEngine(lambda: stack.enter_context(closing(load_engine(settings, database))))
        asyncio.run(until_signalled(serve(settings, database, engine, listener)))
    logger.info("Stopped.")


async def serve(settings: Settings, database: Database, answerer: Answerer, listener: socket.socket) -> None:
    """Until it is cancelled, or something fails that only the operator can mend."""
    engine = answerer if isinstance(answerer, PendingEngine) else PendingEngine(lambda: answerer)
    metrics, peers = Metrics(), Peers(database)
    async with connect(settings) as bot:
        telegram = TelegramService(Shared(bot, database, settings, metrics, peers.me), engine)

        def checks() -> dict[str, bool]:
            return {"telegram": telegram.is_receiving(), "engine": engine.is_available}

        async def lead() -> None:
            with running_jobs(database, settings.wikimedia):
                await telegram.receive()

        routes = [*health_routes(database, metrics, checks), *telegram.routes]
        try:
            await asyncio.to_thread(peers.count)
            async with serving(console(database, settings, engine.ready, routes), listener):
                host, port = listener.getsockname()[:2]
                logger.info("@%s is running. Health: http://%s:%d/health. Ctrl-C stops it.", bot.username, host, port)
                await _until_one_fails(_announce(engine), cooperate(peers, telegram, metrics, lead))
        finally:
            await telegram.close()
            peers.leave()


async def _announce(engine: PendingEngine) -> None:
    await engine.loaded()
    logger.info("The engine is ready.")


async def _until_one_fails(*works: Coroutine[Any, Any, None]) -> None:
    try:
        async with asyncio.TaskGroup() as group:
            for work in works:
                group.create_task(work)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def until_signalled(work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.create_task(work)

    def stop() -> None:
        if task.cancelling():  # a second Ctrl-C
            os._exit(130)
        task.cancel()
        # A thread may be stuck in the database or the model. Whatever it holds is safe to abandon.
        deadline = Timer(STOP_SECONDS, os._exit, [0])
        deadline.daemon = True
        deadline.start()

    with suppress(NotImplementedError):  # on Windows, where asyncio cancels us on Ctrl-C by itself
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop)
    with suppress(asyncio.CancelledError):
        await task
