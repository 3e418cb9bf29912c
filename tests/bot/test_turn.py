from string import Formatter

from bot.conversation import commands
from bot.conversation.turn import ask
from bot.conversation.words import WORDS
from bot.store import log
from engine.dialogue import MAX_HISTORY, Exchange


async def test_each_ask_is_logged_and_sees_only_the_history_it_is_given(database, scripted):
    history = [Exchange(question=str(number), reply="a") for number in range(MAX_HISTORY + 5)]
    assert (await ask(database, scripted, "One", history)).text == "Re: One"
    assert (await ask(database, scripted, "/new")).text == "Re: /new"

    assert [question.history for question in scripted.questions] == [tuple(history[5:]), ()]
    with database.read() as connection:
        logged = [(turn["conversation"], turn["question"]) for turn in log.entries(connection)]
    assert logged == [(1, "One"), (2, "/new")]


async def test_a_blank_question_does_not_reach_the_engine(database, scripted):
    assert (await ask(database, scripted, " \n")).outcome == "chat"
    assert scripted.asked == []


def test_both_languages_have_every_command_and_the_same_blanks():
    def blanks(words):
        texts = {name: text for name, text in vars(words).items() if isinstance(text, str)}
        return {name: {field for _, field, _, _ in Formatter().parse(text) if field} for name, text in texts.items()}

    assert blanks(WORDS["en"]) == blanks(WORDS["zh"])
    assert WORDS["en"].commands.keys() == WORDS["zh"].commands.keys() >= commands.HANDLERS.keys()
