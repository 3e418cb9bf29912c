"""A private chat, through the real application and a local Bot API server."""

import time

import pytest

from bot.conversation.words import WORDS
from bot.store import schema
from bot.telegram.words import NOTICES
from engine.dialogue import Exchange
from tests.bot.scripted import ABOUT, SCRIPT
from tests.bot_api import ApiError, Chatter, eventually

EN, ZH = WORDS["en"], WORDS["zh"]
FILE = {"file_id": "a", "file_unique_id": "a"}
STICKER = {**FILE, "type": "regular", "width": 1, "height": 1, "is_animated": False, "is_video": False}
PHOTO = [{**FILE, "width": 1, "height": 1}]


async def test_a_question_is_answered_and_stored_and_its_update_erased(bot):
    user = await bot.regular(1)
    sent = await user.ask("Where was she born?")
    await bot.settle()

    assert sent["text"] == "She was born in Warsaw."
    (turn,) = bot.turns()
    assert (turn["account"], turn["question"], turn["text"]) == ("telegram:1", "Where was she born?", sent["text"])
    assert turn["trace"] == {"decoding": "scripted"}
    assert [row.payload for row in bot.rows(schema.inbox)] == [None, None]


async def test_a_follow_up_works_across_a_restart_and_new_forgets(bot, scripted):
    user = await bot.regular(1)
    await user.ask("Who was Marie Curie?")
    await bot.settle()
    await bot.stop()
    bot.start()

    await user.ask("Where was she born?")
    earlier = Exchange(question="Who was Marie Curie?", reply="Re: Who was Marie Curie?", about=ABOUT)
    assert scripted.questions[-1].history == (earlier,)

    assert (await user.ask("/new"))["text"] == EN.new_conversation
    await user.ask("Where was she born?")
    assert scripted.last_history == []


async def test_a_newcomer_is_told_once_that_conversations_are_logged(bot, api):
    user = Chatter(api, 1)
    assert (await user.ask("One"))["text"] == f"Re: One\n\n{EN.logged}"
    assert (await user.ask("Two"))["text"] == "Re: Two"


async def test_the_menu_and_own_words_follow_the_users_language(bot, api):
    user = Chatter(api, 1, language="zh-hans")
    assert ZH.introduction in (await user.ask("/help"))["text"]
    await user.ask("What is this?")
    assert (await user.ask("/nonsense"))["text"] == EN.unknown_command
    answer = await user.ask("法国的首都是哪里？")
    assert await user.press(answer, "👍") == ZH.rated

    assert (api.menus[""]["new"], api.menus["zh"]["new"]) == (EN.commands["new"], ZH.commands["new"])


async def test_typing_shows_while_the_engine_works(bot, scripted):
    user = await bot.regular(1)
    user.say("Slow")
    await eventually(lambda: user.chat.typing_in)
    assert user.heard == []


async def test_markup_and_unstorable_characters_stay_text(bot):
    user = await bot.regular(1)
    user.user["first_name"] = "\0\ud83d"
    sent = await user.ask("snake_case <b> {x} *a* \0 \ud83d")
    assert sent["text"] == "Re: snake_case <b> {x} *a* \ufffd \ufffd"


async def test_a_long_reply_comes_whole_and_in_order_through_a_429(bot, api):
    user = await bot.regular(1)
    api.faults["sendMessage"] = [None, ApiError(429, "Too Many Requests: retry after 1", retry_after=1)]
    user.say("Tell me everything")
    user.say("Next")
    await bot.settle()

    *parts, following = user.heard
    assert " ".join(parts) == SCRIPT["Tell me everything"].text
    assert all(part.endswith("is true.") for part in parts)
    assert ["reply_markup" in message for message in user.chat.from_bot] == [False, False, True, True]
    assert following == "Re: Next"


async def test_an_edit_is_answered_only_if_it_changed_the_text(bot):
    user = await bot.regular(1)
    question = user.say("Frnace")
    user.edit(question, "Frnace")
    user.edit(question, "France")
    forgotten = user.chat.post(user.user, None, text="Old", date=int(time.time()) - 30 * 86400)
    user.edit({"message": forgotten}, "Old")
    await bot.settle()

    assert user.heard == ["Re: Frnace", "Re: France"]
    assert user.chat.from_bot[-1]["reply_to_message"]["message_id"] == question["message"]["message_id"]


@pytest.mark.parametrize(
    ("messages", "replies"),
    [
        ([{"voice": {**FILE, "duration": 1}}], [EN.text_only]),
        ([{"sticker": STICKER}, {"document": FILE}], [EN.text_only] * 2),
        ([{"photo": PHOTO, "media_group_id": "album"}] * 3, [EN.text_only]),
        ([{"write_access_allowed": {"from_request": True}}], []),
    ],
    ids=["voice", "sticker and file", "album", "service message"],
)
async def test_what_is_not_text_gets_one_short_reply(bot, messages, replies):
    user = await bot.regular(1)
    for content in messages:
        user.send(**content)
    await bot.settle()
    assert user.heard == replies


async def test_a_paste_in_two_parts_gets_two_answers_and_no_rebuke(bot, scripted):
    user = await bot.regular(1)
    user.say("Slow " + "a" * 4000)
    user.say("the rest")
    await eventually(lambda: user.chat.typing_in)
    scripted.release.set()
    await bot.settle()
    assert user.heard == ["Re: Slow " + "a" * 4000, "Re: the rest"]


async def test_cancel_stops_the_senders_own_questions_and_nothing_else(bot, api, scripted):
    asker, bystander = await bot.regular(1, group=-5), await bot.regular(2, group=-5)
    asker.say("/ask Slow")
    asker.say("/ask Queued")
    bystander.say("/ask Mine")
    await eventually(lambda: scripted.asked)
    cancel = asker.say("/cancel")
    await bot.settle()
    api.push(**cancel)
    asker.say("/cancel")
    await bot.settle()

    assert asker.heard == [NOTICES["en"].cancelled, "Re: Mine", EN.nothing_to_cancel]
    assert (scripted.cancelled, [turn["question"] for turn in bot.turns()]) == (["Slow"], ["Mine"])
