"""Takes each conversation's messages from the inbox in order, and decides what becomes of one that fails."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import Connection

from bot.store import inbox
from bot.store.inbox import Item
from bot.store.schema import now
from bot.store.transactions import write
from bot.telegram.events import PAYLOAD, Said
from bot.telegram.handling import Handling, Means
from bot.telegram.intake import Intake, needs_no_admission
from bot.telegram.lanes import Lanes, is_outage

logger = logging.getLogger(__name__)

MAX_FAILURES = 3
MAX_CRASHES = 8
FLOOD_PAUSE_SECONDS = 3.5  # a group's pace, so that a flood's replies don't pile up ahead of others'


class Worker:
    def __init__(self, means: Means, intake: Intake) -> None:
        self._means = means
        self._shared = means.shared
        self._intake = intake
        self._alone = asyncio.Lock()
        self.in_hand: dict[int, asyncio.Timeout] = {}  # by row of the inbox
        self.lanes = Lanes("Handling a message", self._handle_next, means.shared.metrics)

    def abandon(self, item_ids: Iterable[int]) -> None:
        """Stops the engine's work on messages that were withdrawn."""
        for item_id in item_ids:
            if scope := self.in_hand.pop(item_id, None):
                scope.reschedule(0)

    async def _handle_next(self, lane: str) -> bool:
        """False if nothing was waiting."""
        claimed = await write(self._shared.database, self._claim, lane)
        if claimed is None:
            return False
        item, said, admitted = claimed
        outcome, scope = "cancelled", asyncio.timeout(None)
        try:
            with suppress(inbox.Withdrawn):
                async with scope:
                    self.in_hand[item.id] = scope
                    try:
                        outcome = await self._handle(item, said, admitted)
                    finally:
                        self.in_hand.pop(item.id, None)
        except Exception as error:
            if not scope.expired():
                # An error proves that the message did not kill the process this time.
                failures = item.failures + (not is_outage(error))
                await write(self._shared.database, inbox.note, item.id, failures=failures, crashes=item.crashes)
                raise
        self._means.courier.lanes.wake(said.chat_id)
        self._report(item, outcome)
        return True

    def _claim(self, connection: Connection, lane: str) -> tuple[Item, Said, bool] | None:
        while item := inbox.claim_next(connection, lane, self._shared.process):
            said = PAYLOAD.validate_python(item.payload)
            admitted = said.injected or self._intake.admits(connection, said.sender, said.chat_id)
            if admitted or needs_no_admission(connection, said):
                return item, said, admitted
            inbox.finish(connection, item.id)
        return None

    async def _handle(self, item: Item, said: Said, admitted: bool) -> str:
        handling = Handling(self._means, item, said)
        if item.failures >= MAX_FAILURES or item.crashes >= MAX_CRASHES:
            return await handling.apologise()
        if item.flooding:
            await asyncio.sleep(FLOOD_PAUSE_SECONDS)
        if not item.crashes:
            return await handling.answer(admitted)
        # It was in hand when a process died. Such messages go one at a time, so that only a guilty one is given up on.
        await self._means.engine.ready()
        async with self._alone:
            await write(self._shared.database, inbox.note, item.id, crashes=item.crashes + 1)
            return await handling.answer(admitted)

    def _report(self, item: Item, outcome: str) -> None:
        seconds = (now() - item.created_at).total_seconds()
        self._shared.metrics.messages.labels(outcome).inc()
        self._shared.metrics.message_seconds.observe(seconds)
        level = logging.ERROR if outcome == "failed" else logging.INFO
        fields = {"inbox_id": item.id, "outcome": outcome, "seconds": round(seconds, 3)}
        logger.log(level, "Handled a message.", extra={"fields": fields})
