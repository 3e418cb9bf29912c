"""A PostgreSQL server of our own, in a scratch folder, reachable only through a socket in that folder."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

MISSING = "PostgreSQL's server is not installed (on Debian: apt install postgresql)"


def programs() -> Path | None:
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


class Postgres:
    def __init__(self, folder: Path, durable: bool) -> None:
        self._folder = folder
        self._numbers = count(1)
        self._options = f"-k {folder} -c listen_addresses='' -c fsync={'on' if durable else 'off'}"
        # The server refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        # Most servers sort text by a language's rules, which SQLite never does.
        sorting = ["--locale-provider=icu", "--icu-locale=en", "--locale=C"]
        self._run("initdb", "-D", "data", "-U", "twinsay", "-A", "trust", "-E", "UTF8", "--no-sync", *sorting)

    def start(self) -> None:
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", self._options)

    def stop(self) -> None:
        """As in a crash: the next start recovers from the log."""
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def set_read_only(self, is_read_only: bool) -> None:
        self._execute(f"ALTER SYSTEM SET default_transaction_read_only = {is_read_only}")
        self._execute("SELECT pg_reload_conf()")

    def new_database(self) -> str:
        """Its name."""
        name = f"twinsay{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name}")
        return name

    def url(self, name: str) -> str:
        return f"postgresql://twinsay@/{name}?host={self._folder}"

    def _execute(self, statement: str) -> None:
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, program: str, *arguments: str) -> None:
        folder = programs()
        assert folder, MISSING
        command = [str(folder / program), *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, capture_output=True)


@contextmanager
def running_postgres(durable: bool = False) -> Iterator[Postgres]:
    with TemporaryDirectory(prefix="twinsay-pg-") as folder:
        server = Postgres(Path(folder), durable)
        server.start()
        try:
            yield server
        finally:
            server.stop()
