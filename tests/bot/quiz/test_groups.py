from datetime import timedelta

import pytest

from bot.quiz import jobs, moves, schema
from bot.quiz.words import QUIZ_WORDS
from bot.store.schema import now
from bot.store.schema import outbox as unsent
from tests.bot.quiz.playing import WRONG, open_question, says
from tests.bot_api import ApiError, eventually

EN = QUIZ_WORDS["en"]
GROUP = -5


@pytest.fixture
async def players(bot):
    return [await bot.regular(user_id, group=GROUP) for user_id in (1, 2, 3)]


async def time_passes(bot, seconds=40):
    jobs.end_rounds(bot.database, now() + timedelta(seconds=seconds))
    await bot.settle()


async def test_the_first_right_reply_wins_the_round(bot, database, players):
    first, second, third = players
    _, question = await says(bot, first, "/quiz Marie Curie, 2 questions")
    answer = open_question(database, GROUP).answer
    assert question["reply_markup"]["force_reply"]
    assert await says(bot, first, answer) == []

    for text in (WRONG, WRONG, answer):
        await says(bot, first, text, reply_to_message=question)
    assert first.heard[-2:] == [EN.second_try, EN.no_more_tries]
    verdict, following = await says(bot, second, answer, reply_to_message=question)
    assert verdict["text"].startswith("✅ User 2")
    assert [m["text"] for m in await says(bot, third, answer, reply_to_message=question)] == [EN.too_late]

    _, recap = await says(bot, third, open_question(database, GROUP).answer, reply_to_message=following)
    assert "🥇 User 2 — 1\n🥇 User 3 — 1" in recap["text"]


async def test_only_each_players_first_vote_counts_and_nothing_shows_until_the_round_ends(bot, database, players):
    first, second, _ = players
    _, poll = await says(bot, first, "/choices Germany, 1 question, 20 seconds")
    question = open_question(database, GROUP)
    wrong = next(choice for choice in question.choices if choice != question.answer)
    for player, choice in [(first, question.answer)] * 3 + [(second, wrong), (second, question.answer)]:
        player.vote(poll, choice)
    assert poll["poll"]["open_period"] == 20
    assert (await says(bot, first, "/leaderboard"))[0]["text"] == EN.no_leaderboard

    await time_passes(bot)
    assert first.heard[-2].endswith("Right: User 1.")
    assert (await says(bot, first, "/leaderboard"))[0]["text"] == f"{EN.leaderboard}\n🥇 User 1 — 1"
    assert len(bot.rows(schema.attempts)) == 2


async def test_a_round_that_ran_out_while_the_bot_was_down_ends_once_it_is_back(bot, database, players):
    await says(bot, players[0], "/quiz Marie Curie")
    await bot.stop()
    with database.write() as connection:
        connection.execute(schema.questions.update().where(schema.questions.c.position == 1).values(due_at=now()))
    bot.start()
    await eventually(lambda: len(players[0].heard) == 4)
    assert [text[:2] for text in players[0].heard[2:]] == ["⏰ ", "2."]


async def test_a_quiz_that_nobody_plays_stops_itself(bot, players):
    await says(bot, players[0], "/quiz Marie Curie")
    await time_passes(bot, seconds=10)
    assert await says(bot, players[0], "/timeout@twinsay_test_bot 1") == []
    assert len(players[0].heard) == 2
    for _ in range(3):
        await time_passes(bot)
    assert players[0].heard[-1].startswith(EN.nobody_playing)


async def test_the_clock_waits_for_the_question_and_wrong_guesses_do_not_pile_up_before_the_next(bot, api, players):
    is_down = True

    async def refuse(method):
        if is_down and method == "sendMessage":
            raise ApiError(502, "Bad Gateway")

    api.on_call = refuse
    players[0].say("/quiz Marie Curie")
    await eventually(lambda: len(bot.rows(unsent)) == moves.MAX_UNSENT)
    jobs.end_rounds(bot.database, now() + timedelta(seconds=40))
    players[1].say(f"@twinsay_test_bot {WRONG}")
    await eventually(lambda: bot.rows(schema.attempts))

    is_down = False
    await bot.settle()
    assert [text[:2] for text in players[0].heard] == ["Qu", "1."]


@pytest.mark.parametrize("command", ["/review", "/anki", "/remind 8:00"])
async def test_what_is_personal_stays_out_of_a_group(bot, command):
    assert (await (await bot.regular(1, group=GROUP)).ask(command))["text"] == EN.only_in_private
