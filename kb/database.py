"""Connections to the one database, which knowledge and conversations share."""

import sqlite3
from contextlib import AbstractContextManager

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
