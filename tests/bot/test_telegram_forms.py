"""Buttons, polls, documents and forced replies, and what jobs send."""

import pytest

from bot.conversation.messages import Document, Poll, Response
from bot.conversation.words import WORDS
from bot.store.conversations import Place
from bot.store.people import Sender
from bot.telegram import outside
from engine.dialogue import Choice
from tests.bot_api import Chatter

CITIES = (Choice(label="Paris", message="Paris " + "é" * 100), Choice(label="Rome", message="Rome"))


async def posted(bot, chatter, response):
    with bot.database.write() as connection:
        outside.post(connection, Place(f"telegram:{chatter.chat.json['id']}", chatter.topic or 0), response)
        outside.post(connection, Place("terminal"), response)
    await bot.settle()
    return chatter.chat.from_bot


async def test_a_button_sends_its_message_from_its_own_chat_only(bot, scripted):
    user, other = await bot.regular(1), await bot.regular(2)
    first, second = await posted(bot, user, Response("One", then=Response("", then=Response("Two", buttons=CITIES))))
    data = second["reply_markup"]["inline_keyboard"][0][0]["callback_data"]
    assert await other.send_callback(1, data) == WORDS["en"].stale_button
    await user.press(second, "Paris")
    await bot.settle()
    assert (first["text"], scripted.asked) == ("One", [CITIES[0].message])


async def test_a_vote_is_a_message_from_the_voter_in_the_polls_topic(bot, api):
    member = Chatter(api, 7, group=-5, topic=3)
    (sent,) = await posted(bot, member, Response("Which?", poll=Poll(CITIES, correct=1, seconds=1)))
    member.vote(sent, "Rome")
    await bot.settle()

    assert (sent["poll"]["correct_option_ids"], sent["poll"]["open_period"]) == ([1], 5)
    assert [(t["account"], t["topic"], t["question"]) for t in bot.turns()] == [("telegram:7", 3, "Rome")]


async def test_a_poll_too_long_for_telegram_becomes_buttons(bot, api, scripted):
    user = Chatter(api, 1)
    (sent,) = await posted(bot, user, Response("Which " * 60, poll=Poll(CITIES, correct=1)))
    await user.press(sent, "Rome")
    await bot.settle()
    assert scripted.asked == ["Rome"]


@pytest.mark.parametrize(("text", "heard"), [("Yours.", ["Yours."]), ("", [""]), ("a" * 2000, ["a" * 2000, ""])])
async def test_a_document_arrives_with_its_words(bot, api, text, heard):
    user = Chatter(api, 1)
    file = (await posted(bot, user, Response(text, document=Document("me.json", b"{}"))))[-1]["document"]
    assert (user.heard, file["file_name"], api.files[file["file_id"]]) == (heard, "me.json", b"{}")


async def test_a_reply_is_forced_only_in_a_group(bot, api):
    question = Response("Where?", buttons=CITIES, wants_reply=True)
    assert "force_reply" in (await posted(bot, Chatter(api, 1, group=-5), question))[0]["reply_markup"]
    assert "inline_keyboard" in (await posted(bot, Chatter(api, 1), question))[0]["reply_markup"]


async def test_a_job_can_speak_in_a_chat(private_bot, api, database):
    member = Chatter(api, 1, group=-5)
    with database.write() as connection:
        outside.inject(connection, Place("telegram:-5"), Sender("clock"), "Time")
    await private_bot.settle()
    assert member.heard[0].startswith("Re: Time")
