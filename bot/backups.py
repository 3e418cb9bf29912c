"""Backs up, restores and moves an installation. A backup is a SQLite file, whichever database it was taken from."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import DBAPIError

import migrations
from bot.copying import copy_all, is_empty
from bot.installation import cause_of, sqlite_url
from bot.store import schema
from bot.store.peers import running_processes
from kb.database import Database
from kb.errors import UserError
from kb.sources import Progress

_QUEUES = (schema.inbox, schema.outbox, schema.offers)


def back_up(database: Database, file: Path, progress: Progress) -> None:
    """One moment's state, while the bot runs. The file appears whole or not at all."""
    if file.exists():
        raise UserError(f"{file} exists already. Choose another name.")
    with _failing_as(f"Can't write {file}"), TemporaryDirectory(dir=file.parent, prefix=".twinsay-") as folder:
        draft = Path(folder, "backup.db")
        draft.touch(mode=0o600)
        if database.is_sqlite:
            with closing(database.engine.raw_connection()) as source:
                source.cursor().execute("VACUUM INTO ?", [str(draft)])
        else:
            with _upgraded(draft) as copy, database.read() as snapshot, copy.write() as target:
                copy_all(snapshot, target, progress)
        with closing(sqlite3.connect(draft)) as finished:
            finished.execute("PRAGMA journal_mode=DELETE")
        draft.replace(file)


def restore(database: Database, file: Path, spare: Path | None, progress: Progress) -> bool:
    """In one transaction, so a running bot sees the old state or the new. Returns whether `spare` was written.

    A database that holds anything is first backed up to `spare`, and refused if there is none.
    """
    with database.read() as connection:
        is_used = not is_empty(connection)
    with _failing_as(f"Can't restore {file}"), TemporaryDirectory(prefix="twinsay-") as folder:
        # A copy, since an older schema must be upgraded.
        copy = _checked(Path(shutil.copyfile(file, Path(folder, "backup.db"))), file)
        with _upgraded(copy) as backup:
            if is_used:
                if spare is None:
                    raise UserError("This installation holds data. Give --replace to put the backup in its place.")
                back_up(database, spare, progress)
            with backup.read() as source, database.write() as target:
                # What waits now must not be lost, and what waited then has long been answered.
                copy_all(source, target, progress, keep=_QUEUES if is_used else ())
    return is_used


def move(source: Database, target: Database, progress: Progress) -> int:
    """Returns the number of rows. The source is left as it is."""
    if running_processes(source):
        raise UserError("The bot is running, and what it stored meanwhile would stay behind. Stop it first.")
    with _failing_as("Can't move"), source.read() as snapshot, target.write() as connection:
        if not is_empty(connection):
            raise UserError("That database holds a Twinsay installation already. Give an empty one.")
        return copy_all(snapshot, connection, progress)


def _checked(copy: Path, original: Path) -> Path:
    try:
        with closing(sqlite3.connect(copy)) as connection:
            is_whole = connection.execute("PRAGMA quick_check").fetchall() == [("ok",)]
            if (
                is_whole
                and connection.execute("SELECT * FROM alembic_version, (SELECT count(*) FROM kb_source)").fetchall()
            ):
                return copy
    except sqlite3.DatabaseError:
        pass
    raise UserError(f"{original} is not a Twinsay backup, or is damaged. Nothing was changed.")


@contextmanager
def _upgraded(path: Path) -> Iterator[Database]:
    with closing(Database(sqlite_url(path))) as database:
        migrations.upgrade(database)
        yield database


@contextmanager
def _failing_as(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, DBAPIError) as error:
        raise UserError(f"{what}: {cause_of(error)}. Nothing was changed.") from None
