"""Nothing is lost, repeated or held up when something fails."""

import logging
from itertools import count

import pytest
from sqlalchemy.exc import OperationalError

from bot.conversation.words import WORDS
from bot.store import inbox, outbox, schema
from bot.telegram import courier, worker
from kb.errors import UserError
from tests.bot_api import TOKEN, ApiError, Chatter, eventually


def fail_once(monkeypatch, module, name):
    original = getattr(module, name)

    def failing(*_):
        monkeypatch.setattr(module, name, original)
        raise OperationalError("INSERT", None, OSError("database or disk is full"))

    monkeypatch.setattr(module, name, failing)


async def test_server_errors_only_delay_and_log_no_token(bot, api, caplog):
    caplog.set_level(logging.WARNING, "uvicorn.access")  # the local Telegram's own log
    caplog.set_level(logging.DEBUG)
    user = await bot.regular(1)
    for method in ("getUpdates", "sendMessage", "sendChatAction"):
        api.faults[method] = [ApiError(500, "Internal Server Error"), ApiError(502, "Bad Gateway")]
    user.say("One")
    user.say("Two")
    await bot.settle()

    assert user.heard == ["Re: One", "Re: Two"]
    assert "Bad Gateway" in caplog.text
    assert TOKEN.partition(":")[2] not in caplog.text


async def test_a_reply_outlasts_a_cut_network_and_a_restart(bot, api, scripted, caplog):
    user = await bot.regular(1)
    user.say("Slow")
    await eventually(lambda: scripted.asked)
    await api.__aexit__()
    scripted.release.set()
    await eventually(lambda: "Sending a message failed" in caplog.text)
    await bot.stop()

    await api.__aenter__()
    bot.start()
    await bot.settle()
    assert (user.heard, scripted.asked) == (["Re: Slow"], ["Slow"])


async def test_a_message_that_was_acknowledged_outlasts_a_stop_in_mid_answer(bot, api, scripted):
    user = await bot.regular(1)
    user.say("Slow")
    await eventually(lambda: scripted.asked and not api.unacknowledged)
    await bot.stop()

    scripted.release.set()
    bot.start()
    await bot.settle()
    assert (user.heard, len(bot.turns())) == (["Re: Slow"], 1)


@pytest.mark.parametrize("queue", [inbox, outbox], ids=["inbox", "outbox"])
async def test_a_failed_write_gives_exactly_one_turn_and_one_reply(bot, monkeypatch, queue):
    user = await bot.regular(1)
    fail_once(monkeypatch, queue, "add")
    user.say("One")
    await bot.settle()
    assert (user.heard, len(bot.turns())) == (["Re: One"], 1)


@pytest.mark.parametrize("refusal", [ApiError(400, "Bad Request: x"), ApiError(403, "Forbidden: bot was blocked")])
async def test_a_refused_message_does_not_block_its_chat(bot, api, refusal):
    user = await bot.regular(1)
    api.faults["sendMessage"] = [refusal]
    user.say("One")
    user.say("Two")
    await bot.settle()
    assert user.heard == ["Re: Two"]


async def test_repeated_and_unreadable_updates_are_skipped_but_lower_ids_are_not(bot, api):
    user = await bot.regular(1)
    update = user.say("One")
    await bot.settle()
    api.push(**update)
    api.push(message={"text": "No chat, no date"})
    api.push(message={**update["message"], "chat": {"id": "not a number", "type": "private"}})
    await bot.settle()

    api.update_ids = count(1)
    user.say("Two")
    await bot.settle()
    assert user.heard == ["Re: One", "Re: Two"]


async def test_a_message_that_keeps_failing_gets_an_apology(bot, scripted):
    user = await bot.regular(1)
    user.say("Fail")
    user.say("Next")
    await bot.settle()

    assert user.heard == [WORDS["en"].apology, "Re: Next"]
    assert scripted.asked.count("Fail") == worker.MAX_ATTEMPTS


async def test_a_flooding_chat_holds_one_place_in_the_engines_queue(bot, api, scripted):
    other = await bot.regular(2)
    for topic in range(1, 2 * worker.MAX_QUESTIONS_AT_ONCE):
        Chatter(api, 1, group=-5, topic=topic).say("/ask Slow")
    await eventually(lambda: len(api.chats[-5].typing_in) >= topic)

    await other.ask("Me too")
    assert scripted.asked == ["Slow", "Me too"]


async def test_each_chat_is_paced_on_its_own(idle_bot, api, monkeypatch):
    monkeypatch.setattr(courier, "PRIVATE_PACE", (2, 3600))
    idle_bot.start()
    hasty = Chatter(api, 1)
    for _ in range(3):
        hasty.say("Again")
    await eventually(lambda: len(idle_bot.turns()) == 3 and len(idle_bot.rows(schema.outbox)) <= 1)

    await Chatter(api, 2).ask("Me too")
    assert len(hasty.heard) == 2


async def test_a_webhook_left_by_another_program_is_removed(bot, api):
    api.has_webhook = True
    assert (await Chatter(api, 1).ask("Hello"))["text"].startswith("Re: Hello")


async def test_a_revoked_token_stops_the_bot(bot, api):
    user = await bot.regular(1)
    api.token = "7000000001:another"
    user.say("Hello")
    await eventually(bot.task.done)
    with pytest.raises(UserError, match="rejected the token"):
        await bot.stop()
