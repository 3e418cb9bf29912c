import pytest

import migrations
from engine.answer.answerer import Planning
from kb.database import Database
from tests.engine.quiz.world import load_world


@pytest.fixture(scope="session")
def world(tmp_path_factory, encoder):
    database = Database(f"sqlite:///{tmp_path_factory.mktemp('world') / 'twinsay.db'}")
    migrations.upgrade(database)
    load_world(database)
    yield Planning(database, encoder)
    database.close()
