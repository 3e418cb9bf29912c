"""The real application, on the test's event loop."""

import asyncio
from contextlib import suppress

import httpx
from sqlalchemy import select

from bot.app import serve
from bot.console.server import listen
from bot.settings import Settings
from bot.store import inbox, invitations, log, outbox
from bot.store.people import Role
from tests.bot_api import Chatter, eventually
from tests.bot_api.chats import PATIENCE_SECONDS


class RunningBot:
    def __init__(self, api, database, engine):
        self.api, self.database, self.engine = api, database, engine
        self.task = None

    def start(self, access="open", webhook=False, **settings):
        listener = listen("127.0.0.1", 0)
        self.console = f"http://127.0.0.1:{listener.getsockname()[1]}"
        settings |= {"access": access, "webhook_url": f"{self.console}/telegram" if webhook else None}
        self.task = asyncio.create_task(serve(Settings(**settings), self.database, self.engine, listener))
        self.task.add_done_callback(lambda _: listener.close())

    async def stop(self):
        if task := self.task:
            self.task = None
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    async def settle(self, patience=PATIENCE_SECONDS):
        """Waits until every update so far has had all the effect that it will have."""

        def is_idle():
            with self.database.read() as connection:
                return not (self.api.unacknowledged or inbox.backlog(connection) or outbox.backlog(connection))

        await eventually(is_idle, patience)

    async def regular(self, user_id, **where):
        """Someone who has had the newcomer's notice, in a chat where nothing has been heard yet."""
        chatter = Chatter(self.api, user_id, **where)
        await chatter.ask("/start")
        chatter.chat.from_bot.clear()
        return chatter

    async def get(self, path):
        async with httpx.AsyncClient(trust_env=False) as client:
            return await client.get(self.console + path)

    def code(self, role=Role.OWNER):
        with self.database.write() as connection:
            return invitations.issue(connection, role)

    def rows(self, table):
        with self.database.read() as connection:
            return connection.execute(select(table).order_by(table.c.id)).all()

    def turns(self):
        with self.database.read() as connection:
            return list(log.entries(connection))
