"""Runs short transactions on threads, so that the event loop never waits for the database."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from time import monotonic
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, exc

from kb.database import Database

P = ParamSpec("P")
T = TypeVar("T")

# The database is down, locked, full or read-only: the same work may succeed later.
UNAVAILABLE = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)

MAX_BATCH = 64
FAILING_SECONDS = 10.0  # longer than any wait between retries

_Job = tuple[Callable[[Connection], Any], Future[Any]]


def is_unavailable(error: BaseException) -> bool:
    """The drivers also count as operational a statement that is wrong or too large, which would fail for ever."""
    cause = getattr(error, "orig", None)
    is_hopeless = getattr(cause, "sqlite_errorname", "") in ("SQLITE_ERROR", "SQLITE_TOOBIG")
    return (
        isinstance(error, UNAVAILABLE) and not is_hopeless and not str(getattr(cause, "sqlstate", "")).startswith("54")
    )


def is_writable(database: Database) -> bool:
    """False just after a write has failed. A full disk can still be read."""
    return database not in _writers or monotonic() - _writers[database].failed_at > FAILING_SECONDS


async def read(
    database: Database, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    return await asyncio.to_thread(_within, database.read(), lambda connection: work(connection, *args, **kwargs))


async def write(
    database: Database, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Returns once it is committed. `work` may be rolled back and run again, so it changes nothing but the database."""
    writer = _writers.get(database) or _writers.setdefault(database, _Writer())
    return await asyncio.wrap_future(writer.submit(database, lambda connection: work(connection, *args, **kwargs)))


def _within(transaction: AbstractContextManager[Connection], work: Callable[[Connection], T]) -> T:
    with transaction as connection:
        return work(connection)


class _Writer:
    """Writes that arrive during one commit share the next, and so one wait for the disk."""

    def __init__(self) -> None:
        self._waiting: deque[_Job] = deque()
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="writer")
        self.failed_at = float("-inf")

    def submit(self, database: Database, work: Callable[[Connection], T]) -> Future[T]:
        future: Future[T] = Future()
        self._waiting.append((work, future))
        self._thread.submit(self._commit_waiting, database)
        return future

    def _commit_waiting(self, database: Database) -> None:
        taken = [self._waiting.popleft() for _ in range(min(len(self._waiting), MAX_BATCH))]
        if batch := [(work, future) for work, future in taken if future.set_running_or_notify_cancel()]:
            self._commit(database, batch)

    def _commit(self, database: Database, batch: list[_Job]) -> None:
        try:
            with database.write() as connection:
                results = [work(connection) for work, _ in batch]
        except Exception as error:
            if is_unavailable(error):
                self.failed_at = monotonic()
            for work, future in batch:
                if len(batch) == 1 or is_unavailable(error):
                    future.set_exception(error)
                else:  # only the one at fault should fail
                    self._commit(database, [(work, future)])
        else:
            for (_, future), result in zip(batch, results, strict=True):
                future.set_result(result)


_writers: WeakKeyDictionary[Database, _Writer] = WeakKeyDictionary()
