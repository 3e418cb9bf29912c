"""Connections to the one database, which knowledge and conversations share."""

import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy import Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, DBAPIError

BUSY_SECONDS = 30

# Noticing a machine that vanished takes 25 s with these, and two hours without.
_KEEPALIVES = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
_WRITERS_LOCK = "SELECT pg_advisory_xact_lock(hashtext('twinsay writers'), 0)"


class Database:
    def __init__(self, url: str) -> None:
        # Hosting services hand out both spellings.
        try:
            address = make_url(re.sub(r"^postgres(ql)?://", "postgresql+psycopg://", url))
        except ValueError:  # its words may quote the password
            raise ArgumentError("its address has a port that is no number") from None
        self.is_sqlite = address.get_backend_name() == "sqlite"
        # Parameters hold users' words, which belong in no traceback.
        if self.is_sqlite:
            self.engine = create_engine(address, hide_parameters=True, pool_size=10, max_overflow=-1)
            _configure_sqlite(self.engine)
            self._reader = self.engine.execution_options(begin="DEFERRED")
        elif address.get_backend_name() == "postgresql":
            options = {"connect_timeout": 5, "client_encoding": "utf8", **_KEEPALIVES}
            self.engine = create_engine(
                address, hide_parameters=True, pool_size=10, max_overflow=40, pool_pre_ping=True, connect_args=options
            )
            _configure_postgresql(self.engine)
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
        else:
            raise ArgumentError("only sqlite:// and postgresql:// addresses are supported")

    def read(self) -> AbstractContextManager[Connection]:
        """One snapshot, which neither waits for a writer nor holds one up."""
        return self._reader.begin()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One runs at a time, across processes and on either database. So it never spans a network or model call."""
        with self.engine.begin() as connection:
            if not self.is_sqlite:
                connection.exec_driver_sql(_WRITERS_LOCK)
            yield connection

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
        is_turn_over = idle >= self.GAP_SECONDS or moment - self._turn_began >= self.TURN_SECONDS
        if is_turn_over and self._database.is_sqlite:
            time.sleep(max(0, self.GAP_SECONDS - idle))
            self._turn_began = time.monotonic()
        with self._database.write() as connection:
            yield connection
        self._released = time.monotonic()


def copy_rows(connection: Connection, table: Table, rows: Iterable[Sequence[object]]) -> None:
    """PostgreSQL's COPY, many times faster than INSERT. It refuses NUL, which SQLite takes."""
    quote = connection.dialect.identifier_preparer.quote
    statement = f"COPY {quote(table.name)} ({', '.join(map(quote, table.c.keys()))}) FROM STDIN"
    driver_error = connection.dialect.loaded_dbapi.Error
    try:
        with connection.connection.cursor().copy(statement) as copy:
            for row in rows:
                copy.write_row([value.replace("\0", "\ufffd") if isinstance(value, str) else value for value in row])
    except driver_error as error:
        raise DBAPIError.instance(statement, None, error, driver_error) from None


def _configure_sqlite(engine: Engine) -> None:
    @event.listens_for(engine, "connect")
    def set_pragmas(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None
        for pragma in (
            f"busy_timeout={BUSY_SECONDS * 1000}",
            "journal_mode=WAL",
            "synchronous=FULL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A deferred transaction that reads and then writes fails at once, whatever the busy timeout.
        connection.exec_driver_sql(f"BEGIN {connection.get_execution_options().get('begin', 'IMMEDIATE')}")


def _configure_postgresql(engine: Engine) -> None:
    @event.listens_for(engine, "connect")
    def set_limits(connection: DBAPIConnection, _record: object) -> None:
        limits = {"lock_timeout": BUSY_SECONDS * 1000} | {f"tcp_{name}": n for name, n in _KEEPALIVES.items()}
        connection.cursor().execute("; ".join(f"SET {name} = {value}" for name, value in limits.items()))
        connection.commit()
