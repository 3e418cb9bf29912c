"""Opens one installation's database and engine. Every command starts here."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sqlalchemy import URL
from sqlalchemy.exc import ArgumentError, DBAPIError

import migrations
from bot.progress import import_progress
from bot.settings import Settings
from kb.database import Database
from kb.errors import UserError
from kb.starter import load_starter_once

if TYPE_CHECKING:
    from engine.local import LocalEngine


@contextmanager
def open_database(settings: Settings) -> Iterator[Database]:
    try:
        database = Database(_database_url(settings))
        migrations.upgrade(database)
    except (OSError, ArgumentError, DBAPIError, ImportError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise UserError(f"Can't open the database: {cause}. Check TWINSAY_HOME and TWINSAY_DATABASE_URL.") from None
    try:
        yield database
    finally:
        database.close()


def _database_url(settings: Settings) -> str:
    home = settings.home.expanduser()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if settings.database_url:
        return settings.database_url.get_secret_value()
    # The home may be a folder that others can already read. SQLite gives its side files the database's mode.
    path = home / "twinsay.db"
    if not path.exists():
        path.touch(mode=0o600)
    return URL.create("sqlite", database=str(path)).render_as_string()


def load_engine(settings: Settings, database: Database) -> "LocalEngine":
    """Blocks for seconds, or minutes where models must be downloaded."""
    from engine.local import LocalEngine  # imports torch, which most commands do without

    with import_progress() as progress:
        load_starter_once(database, progress)
    return LocalEngine.load(database, model=settings.model, decoding=settings.decoding)
