from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

import migrations
from bot.installation import database_file, open_database
from bot.settings import Settings
from bot.tables import DERIVED, METADATA
from kb.database import Database
from kb.errors import UserError
from tests.filling import ROWS, contents, fill


def differences(database):
    options = {"include_name": lambda name, *_: not (name or "").startswith("index_search")}
    with database.read() as connection:
        return compare_metadata(MigrationContext.configure(connection, opts=options), [*METADATA, DERIVED])


def test_migrations_build_the_schema_that_the_code_uses(database):
    assert differences(database) == []


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
@pytest.mark.parametrize("revision", migrations.revisions()[:-1])
def test_a_filled_database_of_each_earlier_schema_opens_with_all_its_rows(revision, kind, request):
    server = request.getfixturevalue("postgres") if kind == "postgresql" else None
    url = server.url(server.new_database()) if server else "sqlite:///old.db"
    with closing(Database(url)) as old:
        migrations.upgrade(old, revision)
        fill(old)
        before = contents(old)

    with open_database(Settings(database_url=url)) as database:
        after = contents(database)
        assert differences(database) == []
    for name, rows in before.items():
        assert len(rows) == ROWS
        assert all(row.items() <= kept.items() for row, kept in zip(rows, after[name], strict=True))


def test_a_newer_database_is_refused_untouched(database):
    def state():
        database.close()
        return database_file(Settings()).read_bytes() if database.is_sqlite else contents(database)

    fill(database)
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    before = state()
    with pytest.raises(UserError, match="newer Twinsay"), open_database(Settings()):
        pass
    assert state() == before
