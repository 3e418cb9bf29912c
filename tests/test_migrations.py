import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

import migrations
from bot.tables import DERIVED, METADATA
from kb.errors import UserError


def test_migrations_build_the_schema_that_the_code_uses(database):
    with database.read() as connection:
        context = MigrationContext.configure(
            connection, opts={"include_name": lambda name, *_: "index_search" not in str(name)}
        )
        assert compare_metadata(context, [*METADATA, DERIVED]) == []


def test_a_newer_database_is_refused(database):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UserError, match="newer Twinsay"):
        migrations.upgrade(database)
