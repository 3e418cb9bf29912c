import asyncio

import pytest

from bot.telegram import preview
from bot.telegram.words import NOTICES
from tests.bot_api import ApiError, eventually


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    for pause in ("DRAFT_SECONDS", "EDIT_SECONDS", "FIRST_EDIT_SECONDS"):
        monkeypatch.setattr(preview, pause, 0.01)


async def writing(bot, **where):
    """Someone whose answer has its first sentence."""
    user = await bot.regular(1, **where)
    await bot.settle()
    user.say("/ask Slow")
    await eventually(lambda: bot.engine.report)
    bot.engine.report("One.")
    return user


async def finish(bot):
    bot.engine.release.set()
    await bot.settle()


async def test_a_private_chat_sees_drafts_and_then_one_message(bot, scripted):
    user = await writing(bot)
    await eventually(lambda: user.chat.drafts)
    scripted.report("One. Two.")
    await eventually(lambda: len(user.chat.drafts) == 2)
    await finish(bot)
    assert (user.chat.drafts, user.heard) == (["One.", "One. Two."], ["Re: Slow"])


async def test_a_group_sees_one_message_grow_into_the_reply(bot, scripted):
    user = await writing(bot, group=-5, topic=3)
    await eventually(lambda: user.heard == ["One. …"])
    scripted.report("One. Two.")
    await eventually(lambda: user.chat.edits)
    await finish(bot)

    (message,) = user.chat.from_bot
    assert (user.chat.edits, user.chat.drafts) == (["One. Two. …", "Re: Slow"], [])
    assert (message["message_thread_id"], len(message["reply_markup"]["inline_keyboard"][0])) == (3, 3)


async def test_the_same_message_is_finished_after_a_restart(bot):
    user = await writing(bot, group=-5)
    await eventually(lambda: user.heard)
    await asyncio.sleep(0.1)
    await bot.stop()
    bot.start()
    await finish(bot)
    assert user.heard == ["Re: Slow"]


async def test_a_deleted_preview_is_replaced_by_a_new_message(bot):
    user = await writing(bot, group=-5)
    await eventually(lambda: user.heard)
    del user.chat.messages[user.chat.from_bot.pop()["message_id"]]
    await finish(bot)
    assert user.heard == ["Re: Slow"]


async def test_cancel_leaves_no_half_reply(bot, scripted):
    user = await writing(bot, group=-5)
    scripted.report("One.")
    await eventually(lambda: user.heard)
    scripted.report("One. Two.")
    await eventually(lambda: user.chat.edits)
    user.say("/cancel")
    await bot.settle()
    assert user.heard == [NOTICES["en"].cancelled]


async def test_a_429_on_a_draft_loses_nothing(bot, api):
    api.faults["sendMessageDraft"] = [ApiError(429, "Too Many Requests", retry_after=1)]
    user = await writing(bot)
    await eventually(lambda: not api.faults["sendMessageDraft"])
    await finish(bot)
    assert (user.chat.drafts, user.heard) == ([], ["Re: Slow"])
