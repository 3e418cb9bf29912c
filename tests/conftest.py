import os
from contextlib import closing

import pytest
from hypothesis import settings

import migrations
from bot.installation import open_database
from bot.settings import Settings
from kb.database import Database
from tests.postgres import MISSING, programs, running_postgres

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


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
def migrated_template(postgres):
    name = postgres.new_database()
    with closing(Database(postgres.url(name))) as database:
        migrations.upgrade(database)
    return name


@pytest.fixture
def postgres_url(postgres, migrated_template):
    """A database with the schema and nothing in it."""
    name = postgres.new_database(like=migrated_template)
    yield postgres.url(name)
    postgres.drop(name)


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
