"""Two bots on one database."""

import pytest

from bot import app
from bot.conversation.messages import Response
from bot.store.conversations import Place
from bot.store.peers import Peers
from bot.telegram import outside
from bot.telegram.words import NOTICES
from tests.bot.running import RunningBot
from tests.bot.scripted import ScriptedEngine
from tests.bot_api import Chatter, eventually


@pytest.fixture
async def other(idle_bot, api, database):
    bot = RunningBot(api, database, ScriptedEngine())
    yield bot
    await bot.stop()


def test_one_peer_leads_until_it_leaves(database):
    first, second = Peers(database), Peers(database)
    assert first.count().leading
    assert second.count() == ({first.me, second.me}, False)
    first.leave()
    while (census := second.count()) != ({second.me}, True):  # PostgreSQL takes a moment to notice
        assert second.me in census.alive
    second.leave()


async def test_they_share_the_work_and_do_nothing_twice(idle_bot, other, api, database, scripted, monkeypatch):
    leaders, running_jobs = [], app.running_jobs
    monkeypatch.setattr(app, "running_jobs", lambda *arguments: leaders.append(1) or running_jobs(*arguments))
    idle_bot.start(questions_at_once=1)
    blocker = await idle_bot.regular(99)
    other.start()
    await other.get("/health")
    users = [await idle_bot.regular(number) for number in range(1, 11)]
    blocker.say("Slow")
    await eventually(lambda: scripted.asked or other.engine.asked)
    for number in range(5):
        for user in users:
            user.say(str(number))
    await eventually(lambda: len(other.engine.asked) > 1)
    scripted.release.set()
    other.engine.release.set()
    await idle_bot.settle()
    with database.write() as connection:
        for user in users:
            outside.post(connection, Place(f"telegram:{user.user['id']}"), Response("Reminder"))
    await idle_bot.settle()

    assert [user.heard for user in users] == [[*(f"Re: {number}" for number in range(5)), "Reminder"]] * 10
    assert len(scripted.asked + other.engine.asked) == len(idle_bot.turns()) == 51
    assert leaders == [1]


async def test_one_takes_over_from_the_other(bot, other, scripted):
    user = await bot.regular(1)
    user.say("Slow")
    await eventually(lambda: scripted.asked)
    other.engine.release.set()
    other.start()
    await bot.stop()
    user.say("Next")
    await other.settle()
    assert user.heard == ["Re: Slow", "Re: Next"]


async def test_cancel_reaches_the_process_that_is_answering(idle_bot, other, api, scripted):
    idle_bot.start(webhook=True)
    await eventually(lambda: api.webhook)
    user = Chatter(api, 1)
    user.say("Slow")
    await api.push_to_webhook()
    await eventually(lambda: scripted.asked)
    other.start(webhook=True)
    api.webhook.url = f"{other.console}/telegram"  # as a load balancer might
    user.say("/cancel")
    await api.push_to_webhook()
    await eventually(lambda: scripted.cancelled and user.heard)
    assert user.heard == [NOTICES["en"].cancelled]
