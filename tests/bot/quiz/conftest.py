import pytest

from tests.bot.quiz.playing import Player, QuizEngine
from tests.engine.conftest import encoder  # noqa: F401
from tests.engine.quiz.conftest import world  # noqa: F401
from tests.engine.quiz.world import load_world


@pytest.fixture
def scripted(world, database):  # noqa: F811
    """The engine reads its own copy of the knowledge, in which every id is the same."""
    load_world(database)
    return QuizEngine(world)


@pytest.fixture
def player(database, scripted):
    return Player(database, scripted)
