"""Periodic work. Every due time is in the database, so a run that was missed loses nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from threading import Event

from apscheduler.schedulers.background import BackgroundScheduler

from bot.console import jobs as console_jobs
from bot.quiz import jobs as quiz_jobs
from bot.store import inbox, invitations, offers
from bot.store.schema import now
from kb.database import Database
from kb.wikimedia.hosts import Hosts
from kb.wikimedia.topics import refresh_topics


@contextmanager
def running_jobs(database: Database, wikimedia: Hosts) -> Iterator[None]:
    scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
    scheduler.add_job(prune, "interval", [database], hours=1, next_run_time=datetime.now(UTC))
    stopping = Event()
    scheduler.add_job(
        refresh_topics,
        "interval",
        [database, wikimedia],
        {"stopping": stopping},
        hours=1,
        next_run_time=datetime.now(UTC),
    )
    quiz_jobs.schedule(scheduler, database)
    console_jobs.schedule(scheduler, database)
    scheduler.start()
    try:
        yield
    finally:
        stopping.set()
        scheduler.shutdown()


def prune(database: Database) -> None:
    with database.write() as connection:
        inbox.prune(connection, now())
        offers.prune(connection, now())
        invitations.prune(connection, now())
