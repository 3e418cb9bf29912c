"""Fetches updates, and acknowledges them only once they are committed.

The library's own updater acknowledges what it has merely queued in memory, and stalls on an update it can't parse.
"""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

from telegram import Bot, Update
from telegram.error import Conflict, EndPointNotFound

from bot.store.transactions import UNAVAILABLE
from bot.telegram.client import REJECTED_TOKEN
from bot.telegram.lanes import back_off
from bot.telegram.updates import KINDS
from kb.errors import UserError

logger = logging.getLogger(__name__)

POLL_SECONDS = 30


class Poller:
    def __init__(self, bot: Bot, commit: Callable[[Update], Awaitable[None]]) -> None:
        self._bot = bot
        self._commit = commit
        self.failures = 0  # in a row

    async def run(self) -> None:
        """Until it is cancelled, or the token is revoked."""
        offset = None
        while True:
            try:
                batch = await self._fetch(offset)
                for raw in batch:
                    await self._take(raw)
                # Ids start afresh after an idle week, possibly lower, so an offset is used once and forgotten.
                offset = batch[-1]["update_id"] + 1 if batch else None
                self.failures = 0
            except EndPointNotFound:  # the library's name for a 401 here
                raise UserError(REJECTED_TOKEN) from None
            except Exception as error:
                self.failures += 1
                await back_off("Receiving updates", error, self.failures)

    async def _fetch(self, offset: int | None) -> list[dict[str, Any]]:
        # After a failure, a short poll shows at once that Telegram is back.
        parameters = {"offset": offset, "timeout": 0 if self.failures else POLL_SECONDS, "allowed_updates": KINDS}
        try:
            return list(await self._bot.do_api_request("getUpdates", parameters, read_timeout=POLL_SECONDS + 10))
        except Conflict as conflict:
            if "webhook" in conflict.message:
                await self._bot.delete_webhook()
            raise

    async def _take(self, raw: dict[str, Any]) -> None:
        try:
            await self._commit(Update.de_json(raw, self._bot))
        except UNAVAILABLE:
            raise
        except Exception as error:
            # Fetching it again would fail again, and hold up everyone. The error's text might quote the user.
            logger.warning("Skipped update %s, which can't be read (%s).", raw.get("update_id"), type(error).__name__)
