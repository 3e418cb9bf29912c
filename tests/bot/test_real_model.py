"""From an update, through the default model and the starter knowledge, to the sent message and the stored turn."""

import asyncio
from contextlib import closing

import pytest

from bot.installation import load_engine
from bot.settings import Settings
from tests.bot.running import RunningBot
from tests.bot_api import Chatter

PATIENCE_SECONDS = 300


@pytest.mark.once
async def test_a_follow_up_is_answered_from_the_starter_knowledge(api, database):
    with closing(await asyncio.to_thread(load_engine, Settings(), database)) as engine:
        bot = RunningBot(api, database, engine)
        bot.start(access="invite")
        try:
            owner = Chatter(api, 1)
            await owner.ask(f"/start {bot.code()}")
            await owner.ask("Who was Marie Curie?", PATIENCE_SECONDS)
            answer = await owner.ask("Where was she born?", PATIENCE_SECONDS)
            await owner.press(answer, "Why?")
            await bot.settle()
        finally:
            await bot.stop()

    turn = bot.turns()[-1]
    assert "Warsaw" in answer["text"]
    assert (turn["text"], turn["outcome"]) == (answer["text"], "answered")
    assert ("Marie Curie", "Warsaw") in [(fact["subject"], fact["value"]) for fact in turn["facts"]]
    assert turn["trace"]
    assert "I took “she” to mean Marie Curie." in owner.heard[-1]
