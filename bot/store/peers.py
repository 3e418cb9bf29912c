"""Which bot processes share this database, and which of them leads.

Each holds a lock of its own, which its death releases at once: there is no lease to wait out.
"""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy import Connection, text

from kb.database import Database

_LEAD = 0


class Census(NamedTuple):
    alive: set[int]
    leading: bool


class _Locks(Protocol):
    def take(self, number: int) -> bool:
        """True if it is ours, from now or from before."""

    def taken(self) -> set[int]: ...

    def release(self) -> None: ...


class Peers:
    def __init__(self, database: Database) -> None:
        self.me = 1 + secrets.randbelow(2**31 - 1)
        self._locks: _Locks = _FileLocks(database) if database.is_sqlite else _AdvisoryLocks(database)

    def count(self) -> Census:
        """Also joins them, at first and after a lost connection, and takes the lead if nobody has it."""
        try:
            leading = self._locks.take(self.me) and self._locks.take(_LEAD)
            return Census(self.running(), leading)
        except Exception:
            self.leave()
            raise

    def running(self) -> set[int]:
        return self._locks.taken() - {_LEAD}

    def leave(self) -> None:
        self._locks.release()


def running_processes(database: Database) -> set[int]:
    """For one who is not among them."""
    peers = Peers(database)
    try:
        return peers.running()
    finally:
        peers.leave()


class _AdvisoryLocks:
    _TAKE = text("SELECT pg_try_advisory_lock(1953982830, :number)")
    _TAKEN = text(
        "SELECT objid::bigint FROM pg_locks JOIN pg_database ON pg_database.oid = database"
        " WHERE locktype = 'advisory' AND classid = 1953982830 AND granted AND datname = current_database()"
    )

    def __init__(self, database: Database) -> None:
        self._database = database
        self._session: Connection | None = None
        self._ours: set[int] = set()

    def take(self, number: int) -> bool:
        if number not in self._ours and self._connected().scalar(self._TAKE, {"number": number}):
            self._ours.add(number)
        return number in self._ours

    def taken(self) -> set[int]:
        return set(self._connected().scalars(self._TAKEN))

    def release(self) -> None:
        self._ours.clear()
        if session := self._session:
            self._session = None
            session.invalidate()  # back in the pool, it would keep its locks
            session.close()

    def _connected(self) -> Connection:
        self._session = self._session or self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        return self._session


class _FileLocks:
    def __init__(self, database: Database) -> None:
        self._folder = Path(f"{database.engine.url.database}-locks")
        self._ours: dict[int, BaseFileLock] = {}

    def take(self, number: int) -> bool:
        if number in self._ours and not Path(self._ours[number].lock_file).exists():
            self._ours.pop(number).release()  # a peer tidied it away before we had locked it
        if number not in self._ours and (lock := self._try(number)):
            self._ours[number] = lock
        return number in self._ours

    def taken(self) -> set[int]:
        found = set(self._ours)
        for number in {int(path.stem) for path in self._folder.glob("[1-9]*.lock")} - found:
            if lock := self._try(number):
                with suppress(OSError):
                    Path(lock.lock_file).unlink()
                lock.release()
            else:
                found.add(number)
        return found

    def release(self) -> None:
        while self._ours:
            self._ours.popitem()[1].release()

    def _try(self, number: int) -> BaseFileLock | None:
        lock = FileLock(self._folder / f"{number}.lock", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock
