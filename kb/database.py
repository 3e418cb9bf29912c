"""Connections to the one database, which knowledge and conversations share."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy import Connection, Engine, create_engine, event

BUSY_SECONDS = 30


class Database:
    def __init__(self, url: str) -> None:
        # Parameters hold users' words, which belong in no traceback.
        self.engine = create_engine(url, hide_parameters=True, pool_pre_ping=not url.startswith("sqlite"))
        if self.engine.dialect.name == "sqlite":
            _configure_sqlite(self.engine)
            self._reader = self.engine.execution_options(begin="DEFERRED")
        else:
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")

    def read(self) -> AbstractContextManager[Connection]:
        """One snapshot, which neither waits for a writer nor holds one up."""
        return self._reader.begin()

    def write(self) -> AbstractContextManager[Connection]:
        """A transaction. SQLite runs one at a time, so it never spans a network or model call."""
        return self.engine.begin()

    def close(self) -> None:
        self.engine.dispose()


class LongWrite:
    """A series of transactions that leaves room for other writers.

    SQLite keeps no queue: a waiting writer tries again every 100 ms, and may find the lock taken each time.
    """

    TURN_SECONDS = 0.7
    GAP_SECONDS = 0.11

    def __init__(self, database: Database) -> None:
        self._database = database
        self._turn_began = self._released = float("-inf")

    @contextmanager
    def step(self) -> Iterator[Connection]:
        moment = time.monotonic()
        idle = moment - self._released
        if idle >= self.GAP_SECONDS or moment - self._turn_began >= self.TURN_SECONDS:
            time.sleep(max(0, self.GAP_SECONDS - idle))
            self._turn_began = time.monotonic()
        with self._database.write() as connection:
            yield connection
        self._released = time.monotonic()


def _configure_sqlite(engine: Engine) -> None:
    @event.listens_for(engine, "connect")
    def set_pragmas(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None
        for pragma in (
            f"busy_timeout={BUSY_SECONDS * 1000}",
            "journal_mode=WAL",
            "synchronous=FULL",
            "foreign_keys=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A deferred transaction that reads and then writes fails at once, whatever the busy timeout.
        connection.exec_driver_sql(f"BEGIN {connection.get_execution_options().get('begin', 'IMMEDIATE')}")
