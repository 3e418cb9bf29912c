"""Opens one installation's database and engine. Every command starts here."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import URL
from sqlalchemy.exc import ArgumentError, DBAPIError

import migrations
from bot.progress import import_progress
from bot.settings import Settings
from kb.database import Database
from kb.errors import UserError
from kb.sources import unreported
from kb.starter import load_starter_once

if TYPE_CHECKING:
    from engine.local import LocalEngine
    from engine.remote.client import RemoteEngine


@contextmanager
def open_database(settings: Settings, blame: str = "TWINSAY_HOME and TWINSAY_DATABASE_URL") -> Iterator[Database]:
    try:
        settings.home.expanduser().mkdir(mode=0o700, parents=True, exist_ok=True)
        # The home may be a folder that others can already read. SQLite gives its side files the database's mode.
        if not settings.database_url and not database_file(settings).exists():
            database_file(settings).touch(mode=0o600)
        database = Database(database_url(settings))
        migrations.upgrade(database)
    except (OSError, ArgumentError, DBAPIError, ImportError) as error:
        raise UserError(f"Can't open the database: {cause_of(error)}. Check {blame}.") from None
    try:
        yield database
    finally:
        database.close()


def database_file(settings: Settings) -> Path:
    return settings.home.expanduser() / "twinsay.db"


def database_url(settings: Settings) -> str:
    return settings.database_url.get_secret_value() if settings.database_url else sqlite_url(database_file(settings))


def sqlite_url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


def cause_of(error: Exception) -> str:
    return str(getattr(error, "orig", error)).partition("\n")[0]


def load_engine(settings: Settings, database: Database) -> LocalEngine | RemoteEngine:
    """Blocks for seconds, or minutes where models must be downloaded."""
    if settings.engine_url:
        return connect_engine(settings, settings.engine_url)
    return load_local_engine(settings, database)


def load_local_engine(settings: Settings, database: Database) -> LocalEngine:
    from engine.local import LocalEngine  # slow to import, and most commands do without

    with import_progress() as progress:
        load_starter_once(database, progress if sys.stderr.isatty() else unreported)  # a bar would garble a log
    return LocalEngine.load(
        database, model=settings.model, decoding=settings.decoding, quiz_generator=settings.quiz_generator
    )


def connect_engine(settings: Settings, url: str) -> RemoteEngine:
    from engine.remote.client import RemoteEngine

    return RemoteEngine.connect(url, engine_secret(settings))


def engine_secret(settings: Settings) -> str:
    if not settings.engine_secret:
        raise UserError("Set TWINSAY_ENGINE_SECRET, to the same value for the bot and on each machine of the engine.")
    return settings.engine_secret.get_secret_value()
