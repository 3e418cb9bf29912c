"""The schema's history, applied whenever the database is opened."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from kb.database import Database
from kb.errors import UserError


def revisions() -> list[str]:
    """The oldest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()][::-1]


def is_current(database: Database) -> bool:
    """Raises for a schema that this version does not know."""
    with database.read() as connection:
        current = MigrationContext.configure(connection).get_current_revision()
    known = revisions()
    if current and current not in known:
        raise UserError("This database was written by a newer Twinsay. Upgrade Twinsay to open it.")
    return current == known[-1]


def upgrade(database: Database, revision: str = "head") -> None:
    if not is_current(database):
        with database.write() as connection:
            config = _config()
            config.attributes["connection"] = connection
            command.upgrade(config, revision)


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", "migrations:.")
    return config
