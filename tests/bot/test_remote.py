"""The engine over HTTP, without Ray."""

import asyncio
from functools import partial

import pytest
from starlette.applications import Starlette
from starlette.routing import Route

from bot.console.server import listen, serving
from engine.dialogue import Question
from engine.remote.client import RemoteEngine, ReplicaFailed
from engine.remote.server import respond
from engine.remote.wire import EngineUnavailable
from kb.errors import UserError
from tests.bot.scripted import SCRIPT
from tests.bot_api import eventually

SECRET = "0123456789abcdef"


@pytest.fixture
async def url(scripted):
    app = Starlette(routes=[Route("/{path}", partial(respond, scripted, SECRET), methods=["POST"])])
    with listen("127.0.0.1", 0) as listener:
        async with serving(app, listener):
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"


async def test_a_reply_arrives_whole_and_a_failure_is_no_outage(url):
    engine = await asyncio.to_thread(RemoteEngine.connect, url, SECRET)
    assert await engine.answer(Question(text="Where was she born?")) == SCRIPT["Where was she born?"]
    with pytest.raises(ReplicaFailed, match="RuntimeError"):
        await engine.answer(Question(text="Fail"))


async def test_sentences_stream_and_cancelling_reaches_the_replica(url, scripted):
    texts = []
    answering = asyncio.create_task(RemoteEngine(url, SECRET).answer(Question(text="Slow"), texts.append))
    await eventually(lambda: scripted.report)
    scripted.report("One.\nTwo.")
    await eventually(lambda: texts)
    answering.cancel()
    await eventually(lambda: scripted.cancelled)
    assert texts == ["One.\nTwo."]


async def test_a_wrong_secret_reaches_no_engine(url, scripted):
    with pytest.raises(UserError, match="wrong secret"):
        await asyncio.to_thread(RemoteEngine.connect, url, "guess")
    engine = RemoteEngine(url, "guess")
    with pytest.raises(EngineUnavailable):
        await engine.answer(Question(text="Hello"))
    assert (scripted.asked, engine.is_reachable) == ([], False)
