from bot.conversation.words import WORDS
from bot.store import schema
from tests.bot_api import eventually

EN = WORDS["en"]


async def test_why_gives_the_facts_their_source_and_whom_she_meant(bot):
    user = await bot.regular(1)
    await user.press(await user.ask("Where was she born?"), "Why?")
    await bot.settle()

    assert user.heard[-1].splitlines() == [
        "What I used:",
        "• Marie Curie — place of birth: Warsaw",
        "Source: people.ttl",
        "",
        "I took “she” to mean Marie Curie.",
    ]


async def test_a_second_thumb_replaces_the_first(bot):
    user = await bot.regular(1)
    answer = await user.ask("Question")
    await user.press(answer, "👍")
    assert await user.press(answer, "👎") == EN.rated
    assert [(turn["thumbs_up"], turn["thumbs_down"]) for turn in bot.turns()] == [(0, 1)]


async def test_pressing_a_choice_is_sending_its_message(bot, scripted):
    user = await bot.regular(1)
    await user.press(await user.ask("Mercury?"), "element")
    await bot.settle()

    assert user.heard == ["Which Mercury?", "Re: Mercury (Hg)"]
    assert scripted.last_history == ["Mercury?"]


async def test_buttons_do_not_wait_for_the_engine(bot, scripted):
    user = await bot.regular(1)
    answer = await user.ask("Where was she born?")
    user.say("Slow")
    await eventually(lambda: "Slow" in scripted.asked)

    assert await user.press(answer, "👍") == EN.rated
    await user.press(answer, "Why?")
    await eventually(lambda: len(user.heard) == 2)
    assert user.heard[-1].startswith(EN.facts_used)


async def test_a_turn_is_out_of_reach_from_other_chats_and_for_made_up_data(bot):
    user, other, same_user_in_group = await bot.regular(1), await bot.regular(2), await bot.regular(1, group=-5)
    await user.ask("Mercury?")
    turn_id = bot.turns()[0]["id"]

    for chatter in (other, same_user_in_group):
        for action in ("why", "up", "choice0"):
            assert await chatter.send_callback(99, f"{action}:{turn_id}") == EN.stale_button
    for data in ("why", "why:", "why:-1", "up:" + "9" * 40, f"choice2:{turn_id}", "why:١", "\0"):
        assert await user.send_callback(99, data) == EN.stale_button
    await bot.settle()

    assert (user.heard, other.heard, same_user_in_group.heard) == (["Which Mercury?"], [], [])
    assert bot.rows(schema.ratings) == []
