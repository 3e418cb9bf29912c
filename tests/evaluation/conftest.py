import json
from functools import cache

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.installation import open_database
from bot.settings import Settings
from engine import encoder
from engine.answer.answerer import Planning
from engine.decoding import chat_model
from engine.training.kgconv import read_dialogues
from tests.evaluation import atlas

_shared_encoder, _shared_model = cache(encoder.Encoder), cache(chat_model.ChatModel)


@pytest.fixture
def twinsay(monkeypatch):
    """Runs a command in this process and returns what it printed. The real models are loaded once for all commands."""
    monkeypatch.setattr(encoder, "Encoder", _shared_encoder)
    monkeypatch.setattr(chat_model, "ChatModel", _shared_model)

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments and arguments[0] == "eval" else result.stdout

    return run


@pytest.fixture(scope="package", autouse=True)
def _models_are_let_go():
    yield
    _shared_encoder.cache_clear()
    _shared_model.cache_clear()


@pytest.fixture
def stocked(database):
    atlas.load(database)
    return database


@pytest.fixture(scope="package")
def planning(tmp_path_factory):
    with open_database(Settings(home=tmp_path_factory.mktemp("atlas"), database_url=None)) as database:
        atlas.load(database)
        yield Planning(database, _shared_encoder())


@pytest.fixture(scope="package")
def kgconv(tmp_path_factory):
    path = tmp_path_factory.mktemp("kgconv") / "person.json"
    path.write_text(json.dumps(atlas.DIALOGUES))
    return path


@pytest.fixture(scope="package")
def dialogues(planning, kgconv):
    with planning.view() as view:
        return read_dialogues([kgconv], view.knowledge)
