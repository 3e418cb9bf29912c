import os
from contextlib import closing

import psycopg
import pytest
from hypothesis import settings

import migrations
from bot.installation import open_database
from bot.settings import Settings
from kb.database import Database
from tests.postgres import MISSING, programs, running_postgres

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

HEAD = migrations.revisions()[-1]
EMPTY_EVERYTHING = """
SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid();
SET session_replication_role = replica;
SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S';
DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' LOOP
        EXECUTE format('DELETE FROM %I', name);
    END LOOP;
END $$
"""


def pytest_addoption(parser):
    parser.addoption("--database", choices=["sqlite", "postgresql"], default="sqlite", help="where tests keep data")
    parser.addoption("--require-installed", action="store_true", help="fail if a test lacks a program or an extra")


def pytest_collection_modifyitems(config, items):
    """The run on PostgreSQL repeats only the tests that it could change."""
    if config.getoption("database") == "postgresql":
        items[:] = [
            item
            for item in items
            if {"database", "kb"} & set(item.fixturenames) and not item.get_closest_marker("once")
        ]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    reasons = [report.longrepr[2] for report in reporter.stats.get("skipped", [])]
    if session.config.getoption("require_installed") and any("install" in reason for reason in reasons):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def postgres():
    if not programs():
        pytest.skip(MISSING)
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def migrated_url(postgres):
    url = postgres.url(postgres.new_database())
    with closing(Database(url)) as database:
        migrations.upgrade(database)
    return url


@pytest.fixture
def postgres_url(migrated_url):
    """A database with the schema and nothing in it. Emptying one is many times quicker than making one."""
    with psycopg.connect(migrated_url) as connection:
        connection.execute(EMPTY_EVERYTHING)
        connection.execute("INSERT INTO alembic_version VALUES (%s)", [HEAD])
    return migrated_url


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch, request):
    """No test sees the developer's own settings, `.env` or data."""
    for name in [name for name in os.environ if name.startswith("TWINSAY_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TWINSAY_HOME", str(tmp_path / "home"))
    if request.config.getoption("database") == "postgresql":
        monkeypatch.setenv("TWINSAY_DATABASE_URL", request.getfixturevalue("postgres_url"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def database(isolated):
    with open_database(Settings()) as database:
        yield database
