"""More questions than the engine has room for, and an engine that is still loading."""

from threading import Event

import pytest

from bot.conversation.words import WORDS
from bot.pending import PendingEngine
from bot.store import schema
from bot.telegram import handling
from bot.telegram.words import NOTICES
from bot.telegram.worker import MAX_FAILURES
from engine.remote.wire import EngineUnavailable
from kb.errors import UserError
from tests.bot_api import Chatter, eventually

EN = NOTICES["en"]


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(handling, "PATIENCE_SECONDS", 0.05)


async def test_under_overload_people_are_told_once_and_commands_answer(idle_bot, scripted):
    idle_bot.start(questions_at_once=2)
    first, second, third = [await idle_bot.regular(number) for number in (1, 2, 3)]
    for user in (first, second):
        user.say("Slow")
    await eventually(lambda: len(scripted.asked) == 2)
    third.say("One")
    third.say("Two")
    await eventually(lambda: third.heard)
    assert (await third.ask("/help"))["text"].startswith(WORDS["en"].introduction)

    scripted.release.set()
    await idle_bot.settle()
    assert (first.heard, third.heard[0], third.heard[2:]) == (["Re: Slow"], EN.busy, ["Re: One", "Re: Two"])


async def test_a_person_holds_one_place_in_however_many_chats(bot, api, scripted):
    groups = [Chatter(api, 1, group=-number) for number in range(1, 5)]
    for member in groups:
        member.say("/ask Slow")
    await eventually(lambda: all(member.chat.typing_in for member in groups))
    assert scripted.asked == ["Slow"]


async def test_while_the_model_loads_health_and_commands_answer_and_questions_wait(idle_bot, scripted):
    loaded = Event()
    idle_bot.engine = PendingEngine(lambda: loaded.wait() and scripted)
    idle_bot.start()
    user = await idle_bot.regular(1)
    assert (await user.ask("One"))["text"] == EN.not_ready
    health = await idle_bot.get("/health")
    assert (health.status_code, health.json()["engine"]) == (503, False)

    loaded.set()
    await idle_bot.settle()
    assert user.heard == [EN.not_ready, "Re: One"]
    assert (await idle_bot.get("/health")).status_code == 200


async def test_a_model_that_cannot_load_stops_the_bot_and_keeps_the_questions(idle_bot, api):
    asked = Event()

    def load():
        asked.wait()
        raise UserError("Can't load the model")

    idle_bot.engine = PendingEngine(load)
    idle_bot.start()
    await Chatter(api, 1).ask("One")
    asked.set()
    await eventually(idle_bot.task.done)
    with pytest.raises(UserError, match="Can't load"):
        await idle_bot.stop()
    assert [(row.lane, row.failures) for row in idle_bot.rows(schema.inbox)] == [("1/0", 0)]


async def test_an_engine_that_is_away_is_waited_for_and_people_are_told(bot, scripted, monkeypatch):
    user, answer, tries = await bot.regular(1), scripted.answer, []

    async def flaky(*arguments):
        tries.append(1)
        scripted.is_reachable = bool(user.heard) and len(tries) > MAX_FAILURES + 1
        if not scripted.is_reachable:
            raise EngineUnavailable
        return await answer(*arguments)

    monkeypatch.setattr(scripted, "answer", flaky)
    user.say("One")
    await bot.settle()
    assert user.heard == [EN.not_ready, "Re: One"]
