"""Long polling that acknowledges an update only once it is committed.

The library's own updater acknowledges what it has merely queued in memory, and stalls on an update it can't parse.
"""

from collections.abc import Awaitable, Callable
from typing import Any

from telegram.error import Conflict, EndPointNotFound

from bot.telegram.client import REJECTED_TOKEN
from bot.telegram.lanes import back_off
from bot.telegram.shared import Shared
from bot.telegram.updates import KINDS
from kb.errors import UserError

POLL_SECONDS = 30

Commit = Callable[[list[dict[str, Any]]], Awaitable[None]]


class Poller:
    def __init__(self, shared: Shared, commit: Commit) -> None:
        self._shared = shared
        self._commit = commit
        self.failures = 0  # in a row

    async def run(self) -> None:
        """Until it is cancelled, or the token is revoked."""
        offset = None
        while True:
            try:
                batch = await self._fetch(offset)
                await self._commit(batch)
                # Ids start afresh after an idle week, possibly lower, so an offset is used once and forgotten.
                offset = batch[-1]["update_id"] + 1 if batch else None
                self.failures = 0
            except EndPointNotFound:  # the library's name for a 401 here
                raise UserError(REJECTED_TOKEN) from None
            except Exception as error:
                self.failures += 1
                await back_off("Receiving updates", error, self.failures, self._shared.metrics)

    async def _fetch(self, offset: int | None) -> list[dict[str, Any]]:
        # After a failure, a short poll shows at once that Telegram is back.
        parameters = {"offset": offset, "timeout": 0 if self.failures else POLL_SECONDS, "allowed_updates": KINDS}
        try:
            return list(await self._shared.bot.do_api_request("getUpdates", parameters))
        except Conflict as conflict:
            if "webhook" in conflict.message:
                await self._shared.bot.delete_webhook()
            raise
