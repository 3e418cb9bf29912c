import pytest

import migrations
from engine.answer.answerer import Planning
from engine.encoder import Encoder
from kb.database import Database
from kb.starter import load_starter_once
from tests.engine.talking import Talk


@pytest.fixture(scope="session")
def encoder():
    return Encoder()


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    database = Database(f"sqlite:///{tmp_path_factory.mktemp('starter') / 'twinsay.db'}")
    migrations.upgrade(database)
    load_starter_once(database, lambda *_: None)
    yield database
    database.close()


@pytest.fixture(scope="session")
def planning(starter, encoder):
    return Planning(starter, encoder)


@pytest.fixture
def talk(planning):
    return Talk(planning)
