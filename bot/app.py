"""Starts and stops the bot, its jobs and its console."""

import asyncio
import logging
import signal
import socket
from contextlib import closing, suppress

from bot.console.health import health_route
from bot.console.routes import console
from bot.console.server import listen, serving
from bot.installation import load_engine, open_database
from bot.jobs import running_jobs
from bot.ownership import owner_invitation
from bot.settings import Settings
from bot.store import people
from bot.telegram.client import connect, identify
from bot.telegram.service import TelegramService
from engine.dialogue import Answerer
from kb.database import Database

logger = logging.getLogger(__name__)


def run(settings: Settings) -> None:
    """Until SIGTERM or Ctrl-C. What can fail quickly is tried before the model is loaded."""
    with listen(settings.console_host, settings.console_port) as listener:
        username = asyncio.run(identify(settings))
        with open_database(settings) as database, closing(load_engine(settings, database)) as engine:
            with database.read() as connection:
                has_owner = people.has_owner(connection)
            if not has_owner:
                print(owner_invitation(database, username), flush=True)
            asyncio.run(_serve_until_signalled(settings, database, engine, listener))


async def serve(settings: Settings, database: Database, answerer: Answerer, listener: socket.socket) -> None:
    """Until it is cancelled."""
    async with connect(settings) as bot:
        telegram = TelegramService(bot, database, answerer, open_to_all=settings.access == "open")
        with running_jobs(database, settings.wikimedia):
            health = health_route(database, lambda: {"telegram": telegram.is_receiving()})
            async with serving(console(database, settings, lambda: asyncio.sleep(0, answerer), [health]), listener):
                host, port = listener.getsockname()[:2]
                logger.info("@%s is running. Health: http://%s:%d/health. Ctrl-C stops it.", bot.username, host, port)
                await telegram.run()


async def _serve_until_signalled(
    settings: Settings, database: Database, answerer: Answerer, listener: socket.socket
) -> None:
    task = asyncio.create_task(serve(settings, database, answerer, listener))
    loop = asyncio.get_running_loop()
    with suppress(NotImplementedError):  # on Windows, where asyncio cancels us on Ctrl-C by itself
        for stop in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(stop, task.cancel)
    with suppress(asyncio.CancelledError):
        await task
    logger.info("Stopped.")
