"""Periodic work. Every due time is in the database, so a run that was missed loses nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from apscheduler.schedulers.background import BackgroundScheduler

from bot.store import inbox, invitations
from bot.store.schema import now
from kb.database import Database


@contextmanager
def running_jobs(database: Database) -> Iterator[None]:
    scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
    scheduler.add_job(prune, "interval", [database], hours=1, next_run_time=datetime.now(UTC))
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown()


def prune(database: Database) -> None:
    with database.write() as connection:
        inbox.prune(connection, now())
        invitations.prune(connection, now())
