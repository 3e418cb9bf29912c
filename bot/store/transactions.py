"""Runs short transactions on threads, so that the event loop never waits for the database.

Work that arrives during one transaction shares the next, and so its round trips and its wait for the disk.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from threading import Lock
from time import monotonic
from typing import Any, Concatenate
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, exc

from kb.database import Database

# The database is down, locked, full or read-only: the same work may succeed later.
UNAVAILABLE = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)

MAX_BATCH = 64
READING_THREADS = 2  # one slow read holds up no others, and more would only contend for the interpreter
FAILING_SECONDS = 10.0  # longer than any wait between retries

_Begin = Callable[[], AbstractContextManager[Connection]]
_Job = tuple[Callable[[Connection], Any], Future[Any]]


def is_unavailable(error: BaseException) -> bool:
    """The drivers also count as operational a statement that is wrong or too large, which would fail for ever."""
    cause = getattr(error, "orig", None)
    is_wrong = getattr(cause, "sqlite_errorname", "") in ("SQLITE_ERROR", "SQLITE_TOOBIG")
    is_too_large = str(getattr(cause, "sqlstate", "")).startswith("54")
    return isinstance(error, UNAVAILABLE) and not (is_wrong or is_too_large)


def is_writable(database: Database) -> bool:
    """False just after a write has failed. A full disk can still be read."""
    return database not in _writers or monotonic() - _writers[database].failed_at > FAILING_SECONDS


async def read[**P, T](
    database: Database, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Sees everything that was committed before the call."""
    reader = _readers.get(database) or _readers.setdefault(database, _Batcher(READING_THREADS))
    return await reader.run(database.read, lambda connection: work(connection, *args, **kwargs))


async def write[**P, T](
    database: Database, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Returns once it is committed. `work` may be rolled back and run again, so it changes nothing but the database."""
    writer = _writers.get(database) or _writers.setdefault(database, _Batcher(threads=1))
    return await writer.run(database.write, lambda connection: work(connection, *args, **kwargs))


class _Batcher:
    def __init__(self, threads: int) -> None:
        self._waiting: deque[_Job] = deque()
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix="database")
        self._idle = threads
        self._lock = Lock()
        self.failed_at = float("-inf")

    def run[T](self, begin: _Begin, work: Callable[[Connection], T]) -> asyncio.Future[T]:
        future: Future[T] = Future()
        with self._lock:
            self._waiting.append((work, future))
            if self._idle:
                self._idle -= 1
                self._threads.submit(self._drain, begin)
        return asyncio.wrap_future(future)

    def _drain(self, begin: _Begin) -> None:
        while taken := self._take():
            if batch := [(work, future) for work, future in taken if future.set_running_or_notify_cancel()]:
                self._transact(begin, batch)

    def _take(self) -> list[_Job]:
        with self._lock:
            self._idle += not self._waiting
            return [self._waiting.popleft() for _ in range(min(len(self._waiting), MAX_BATCH))]

    def _transact(self, begin: _Begin, batch: list[_Job]) -> None:
        try:
            with begin() as connection:
                results = [work(connection) for work, _ in batch]
        except Exception as error:
            if is_unavailable(error):
                self.failed_at = monotonic()
            for work, future in batch:
                if len(batch) == 1 or is_unavailable(error):
                    future.set_exception(error)
                else:  # only the one at fault should fail
                    self._transact(begin, [(work, future)])
        else:
            for (_, future), result in zip(batch, results, strict=True):
                future.set_result(result)


_readers: WeakKeyDictionary[Database, _Batcher] = WeakKeyDictionary()
_writers: WeakKeyDictionary[Database, _Batcher] = WeakKeyDictionary()
