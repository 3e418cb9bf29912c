import os

import pytest
from hypothesis import settings

from bot.installation import open_database
from bot.settings import Settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the developer's own settings, `.env` or data."""
    for name in [name for name in os.environ if name.startswith("TWINSAY_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TWINSAY_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def database(isolated):
    with open_database(Settings()) as database:
        yield database
