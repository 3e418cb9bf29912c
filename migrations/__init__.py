"""The schema's history, applied whenever the database is opened."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from kb.database import Database
from kb.errors import UserError


def upgrade(database: Database) -> None:
    config = Config()
    config.set_main_option("script_location", "migrations:.")
    scripts = ScriptDirectory.from_config(config)
    with database.read() as connection:
        current = MigrationContext.configure(connection).get_current_revision()
    if current == scripts.get_current_head():
        return
    if current and current not in {script.revision for script in scripts.walk_revisions()}:
        raise UserError("This database was written by a newer Twinsay. Upgrade Twinsay to open it.")
    with database.write() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
