"""The console's periodic work. Each job is safe to run in several processes at once."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.base import BaseScheduler

from bot.console import accounts
from bot.oversight import digest, erasure, options
from bot.oversight.index import upkeep
from bot.oversight.options import Option
from bot.store.schema import now
from kb.database import Database, LongWrite

# Long work is done in stints, so that stopping never waits for more than one.
STINT_SECONDS = 1.5


def schedule(scheduler: BaseScheduler, database: Database) -> None:
    for job, seconds in ((index, 2), (erasure.scrub, 5), (send_digest, 60), (expire, 60), (tidy, 3600)):
        scheduler.add_job(job, "interval", [database], seconds=seconds, next_run_time=datetime.now(UTC))


def index(database: Database) -> None:
    writer = LongWrite(database)
    _for_a_stint(lambda: upkeep.catch_up(database, writer=writer))


def send_digest(database: Database) -> None:
    with database.read() as connection:
        is_due = digest.is_due(connection, now())
    if is_due:
        with database.write() as connection:
            digest.send_if_due(connection, now())


def expire(database: Database) -> None:
    """Whole days go at once, so that the files need scrubbing once a day."""
    with database.read() as connection:
        days = options.get(connection, Option.RETENTION)
    if days:
        before = (now() - timedelta(days=days)).replace(hour=0, minute=0, second=0, microsecond=0)
        writer = LongWrite(database)

        def step() -> bool:
            with writer.step() as connection:
                return erasure.expire(connection, before)

        _for_a_stint(step)


def tidy(database: Database) -> None:
    with database.write() as connection:
        accounts.prune(connection, now())
        erasure.drop_spent_hashes(connection)


def _for_a_stint(step: Callable[[], bool]) -> None:
    deadline = time.monotonic() + STINT_SECONDS
    while step() and time.monotonic() < deadline:
        pass
