"""Nothing is lost, repeated or held up when something fails."""

import asyncio
import logging
from itertools import count

import pytest
from sqlalchemy.exc import OperationalError

from bot.conversation.words import WORDS
from bot.store import inbox, outbox, schema
from bot.store.people import Sender
from bot.telegram import courier, worker
from bot.telegram.events import PAYLOAD, Said
from kb.errors import UserError
from tests.bot_api import TOKEN, ApiError, Chatter, eventually
from tests.bot_api.rules import SetWebhook


def fail_once(monkeypatch, module, name):
    original = getattr(module, name)

    def failing(*_, **__):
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


async def test_a_message_outlasts_any_number_of_stops_in_mid_answer(bot, api, scripted):
    user = await bot.regular(1)
    user.say("Slow")
    for _ in range(worker.MAX_FAILURES + 1):
        await eventually(lambda: len(scripted.asked) > len(scripted.cancelled) and not api.unacknowledged)
        await bot.stop()
        assert [(row.claimed_by, row.crashes) for row in bot.rows(schema.inbox)] == [(None, 0)] * 2
        bot.start()

    scripted.release.set()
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
    assert scripted.asked.count("Fail") == worker.MAX_FAILURES


async def test_a_flooding_chat_holds_one_place_in_the_engines_queue(bot, api, scripted):
    other = await bot.regular(2)
    for topic in range(1, 40):
        Chatter(api, 100 + topic, group=-5, topic=topic).say("/ask Slow")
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
    api.webhook = SetWebhook(url="https://example.org/hook", secret_token="a", allowed_updates="[]")
    assert (await Chatter(api, 1).ask("Hello"))["text"].startswith("Re: Hello")


async def test_a_revoked_token_stops_the_bot(bot, api):
    user = await bot.regular(1)
    api.token = "7000000001:another"
    user.say("Hello")
    await eventually(bot.task.done)
    with pytest.raises(UserError, match="rejected the token"):
        await bot.stop()


async def test_a_reply_is_not_sent_again_because_recording_it_failed(bot, monkeypatch):
    user = await bot.regular(1)
    await bot.settle()
    fail_once(monkeypatch, outbox, "remove")
    user.say("One")
    await bot.settle()
    assert user.heard == ["Re: One"]


async def test_a_stop_lets_a_send_that_is_under_way_finish(bot, api):
    user, sending = await bot.regular(1), asyncio.Event()

    async def dawdle(method):
        if method == "sendMessage":
            sending.set()
            await asyncio.sleep(0.5)

    api.on_call = dawdle
    user.say("One")
    await sending.wait()
    await bot.stop()
    assert (user.heard, bot.rows(schema.outbox)) == (["Re: One"], [])


async def test_a_message_that_kills_the_process_is_given_up_on_and_its_neighbours_are_not(idle_bot, api, database):
    guilty, innocent = Chatter(api, 1), Chatter(api, 2)
    with database.write() as connection:
        for chat, crashes in ((1, worker.MAX_CRASHES), (2, 0)):
            payload = PAYLOAD.dump_python(Said(chat, 0, Sender(f"telegram:{chat}"), "Hello"))
            inbox.add(connection, chat, lane=f"{chat}/0", payload=payload, claimed_by=12345, crashes=crashes)
    idle_bot.start()
    await idle_bot.settle()
    assert guilty.heard == [WORDS["en"].apology]
    assert innocent.heard[0].startswith("Re: Hello")
