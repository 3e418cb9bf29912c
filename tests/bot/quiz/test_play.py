import asyncio

import pytest

from bot.quiz import appeals, schema
from bot.quiz.intents import Wish, move_in, topic_in, wish_in
from bot.quiz.words import QUIZ_WORDS
from bot.terminal import converse
from engine.quiz.messages import MAX_QUESTIONS
from engine.quiz.pronouns import PRONOUN
from tests.bot.quiz.playing import WRONG, Player, open_question, says, stored
from tests.bot_api import eventually
from tests.engine.quiz.world import questions_about

EN = QUIZ_WORDS["en"]


async def test_a_quiz_runs_to_its_recap_and_then_chat_is_back(player, scripted):
    assert "1. " in await player("/quiz Marie Curie, 3 questions")
    first = player.question
    assert "✅" in await player(f"I think it's {first.answer}")

    second = player.question
    assert await player(WRONG) == EN.second_try
    assert "•" in await player("hint")
    assert "✅" in await player(second.answer)

    third = player.question
    await player(WRONG)
    recap = await player(WRONG)
    assert "You scored 2 out of 3" in recap
    assert f"✅ {first.standalone} {first.answer}" in recap
    assert f"❌ {third.standalone} {third.answer}" in recap
    assert scripted.asked == []
    assert await player("Warsaw") == "Re: Warsaw"
    assert "Right answers: 2 of 3 (67%)\nLongest streak: 2" in await player("/stats")


async def test_a_quiz_is_in_the_language_that_it_was_asked_for_in(player):
    assert "测验：玛丽·居里" in await player("考考我居里夫人")
    assert player.question.text.endswith("？")
    assert (await player("不知道")).startswith("已跳过")
    assert "1 题中你答对了 0 题" in await player("不玩了")


async def test_stop_ends_it_and_a_bare_quiz_goes_on_with_the_topic(player):
    await player("/quiz Marie Curie")
    assert await player("/stop") == EN.stopped
    assert await player("/hint") == EN.no_quiz
    assert (await player("/quiz")).startswith("Quiz: Marie Curie")
    assert (await player("quiz me on her")).startswith("Quiz: Marie Curie")


async def test_a_question_is_no_answer_and_why_tells_nothing_early(player):
    await player("/quiz Marie Curie")
    question = player.question
    assert await player("What is the capital of Kenya?") == EN.not_an_answer
    assert await player("Why?") == EN.why_later
    await player("skip")
    explained = await player("Why?")
    assert all(part in explained for part in (question.standalone, question.fact.property))


@pytest.mark.parametrize(
    ("meanwhile", "keeps_pronoun"),
    [(WRONG, True), ("Irène Joliot-Curie", False), ("Rosalind Franklin", False), ("/ask Who is Ada?", False)],
)
async def test_a_name_that_the_player_brings_up_is_a_rival_for_the_pronoun(
    player, scripted, monkeypatch, meanwhile, keeps_pronoun
):
    pose = scripted.pose

    async def born_then_died(request):
        next_ones = questions_about(scripted.planning, "Marie Curie", earlier=request.asked)
        question = next_ones["date of death" if request.asked else "date of birth"]
        return (await pose(request)).model_copy(update={"question": question})

    monkeypatch.setattr(scripted, "pose", born_then_died)
    await player("/quiz Marie Curie, 2 questions")
    await player(meanwhile)
    assert bool(PRONOUN.search(await player("1867"))) == keeps_pronoun


async def test_the_next_question_is_ready_before_the_answer(player, database, scripted, monkeypatch):
    await player("/quiz Marie Curie, 3 questions")
    await eventually(lambda: len(stored(database)) == 3)
    monkeypatch.delattr(type(scripted), "pose")
    assert "\n2. " in await player(player.question.answer)


@pytest.mark.parametrize(("upheld", "score"), [(True, "1 of 1"), (False, "0 of 1")])
async def test_the_operator_decides_an_appeal(bot, database, upheld, score):
    user = await bot.regular(1)
    await says(bot, user, "/quiz Marie Curie, 1 question")
    await says(bot, user, WRONG)
    verdict, _ = await says(bot, user, WRONG)
    await user.press(verdict, "I was right")
    await bot.settle()
    assert user.heard[-1] == EN.appealed.format(given=WRONG)
    assert (await user.ask("I was right"))["text"] == EN.appealed_before

    (appeal,) = bot.rows(schema.appeals)
    with database.write() as connection:
        appeals.settle(connection, appeal.attempt_id, upheld)
        appeals.settle(connection, appeal.attempt_id, not upheld)
    await bot.settle()
    assert ("You were right" in user.heard[-1]) == upheld
    assert score in (await user.ask("/stats"))["text"]


async def test_choices_are_a_quiz_poll_whose_vote_counts_once(bot, database):
    user = await bot.regular(1)
    _, message = await says(bot, user, "/choices Germany")
    poll, answer = message["poll"], open_question(database).answer
    assert (poll["type"], poll["options"][poll["correct_option_ids"][0]]["text"]) == ("quiz", answer)

    user.vote(message, answer)
    user.vote(message, answer)
    await bot.settle()
    assert user.heard[2].startswith("✅")
    assert len(bot.rows(schema.attempts)) == 1


async def test_a_quiz_goes_on_after_a_restart_and_an_old_button_does_nothing(bot, database):
    user = await bot.regular(1)
    _, first = await says(bot, user, "/quiz Marie Curie")
    await bot.stop()
    bot.start()
    verdict, second = await says(bot, user, open_question(database).answer)
    assert (verdict["text"][0], second["text"][:2]) == ("✅", "2.")

    await user.press(first, "Skip")
    await bot.settle()
    assert user.heard[-1] == EN.question_over


async def test_an_ambiguous_topic_is_settled_by_a_button(bot):
    user = await bot.regular(1)
    await user.press(await user.ask("/quiz Georgia, 2 questions"), "Georgia (state)")
    await bot.settle()
    assert user.heard[1].startswith("Quiz: Georgia. Up to 2 questions")


async def test_one_player_cannot_see_into_anothers_quiz(player, database, scripted):
    await player("/quiz Marie Curie")
    first = stored(database)[0]
    await player("/skip")
    other = Player(database, scripted, 2)
    assert first.content.answer not in await other(f"/why {first.id}")
    assert await other(f"/appeal {first.id}") == EN.nothing_to_appeal


async def test_in_the_terminal_a_choice_is_picked_by_its_number(database, scripted, monkeypatch, capsys):
    lines = iter(["/choices Germany, 1 question", "1"])
    monkeypatch.setattr("bot.terminal._lines", lambda: lines)
    await asyncio.to_thread(converse, database, scripted)
    shown = capsys.readouterr().out
    assert "\n  1. " in shown
    assert "out of 1" in shown


@pytest.mark.parametrize(
    ("text", "topic"),
    [("Quiz me on her!", "her"), ("quiz me", ""), ("用故宫考考我", "故宫"), ("Who invented the pub quiz?", None)],
)
def test_plain_words_can_ask_for_a_quiz(text, topic):
    assert topic_in(text) == topic


def test_only_a_whole_message_is_a_move():
    assert [move_in(text) for text in ("I don't know", "Khyber Pass", "提示", "I was right!")] == [
        "skip",
        None,
        "hint",
        "appeal",
    ]


def test_options_follow_the_topic_and_keep_to_their_limits():
    assert wish_in("Kenya, 5 questions, 20 seconds, choices") == Wish("Kenya", 5, 20, True)
    assert wish_in("Apollo 13") == Wish("Apollo 13")
    assert wish_in("故宫999题").length == MAX_QUESTIONS
