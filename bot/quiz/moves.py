"""What a player can do while a question is open, and what the timer does."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps

from babel.lists import format_list
from sqlalchemy import Connection

from bot.conversation.call import Call, Handler
from bot.conversation.messages import Response
from bot.quiz import store
from bot.quiz.intents import is_a_question, number_in
from bot.quiz.rounds import MAX_RANKED, Game
from bot.quiz.store import Asked
from bot.quiz.words import QUIZ_WORDS
from bot.store import people
from bot.store.conversations import Place
from bot.store.people import Sender
from bot.store.schema import now
from bot.telegram import outside
from engine.dialogue import Choice
from engine.quiz import hints
from engine.quiz.grading import MAX_ANSWER_CHARS, is_right
from kb.lookup import Knowledge
from kb.text import name_key

TIMER = Sender("timer")
TRIES = 2
MIN_STREAK = 3
MAX_UNSENT = 2  # a group gets 20 messages a minute, and the next question must not wait behind every "not quite"
LATE = timedelta(seconds=15)  # in which an answer may still be meant for the round before


def _game(call: Call) -> Game | None:
    quiz = store.running(call.connection, call.message.place)
    return Game(call.connection, quiz) if quiz else None


def _on_open_question(move: Callable[[Call, Game, Asked], str | Response]) -> Handler:
    """A button names its question, and does nothing to a later one."""

    @wraps(move)
    def handler(call: Call) -> str | Response:
        game, meant = _game(call), number_in(call.argument)
        if not game:
            return QUIZ_WORDS[call.language].no_quiz
        return move(call, game, game.asked[-1]) if meant in (None, game.asked[-1].id) else game.words.question_over

    return handler


def is_an_answer(connection: Connection, place: Place, text: str) -> bool:
    """A song may be called "Why", and a film "Next"."""
    quiz = store.running(connection, place)
    question = Game(connection, quiz).asked[-1].content if quiz else None
    return bool(question and name_key(text) in map(name_key, question.answers()))


def answer(call: Call) -> str | Response:
    if not (game := _game(call)):
        return QUIZ_WORDS[call.language].no_quiz
    asked, words, in_group = game.asked[-1], game.words, game.quiz.in_group
    given, person = call.argument[:MAX_ANSWER_CHARS], people.meet(call.connection, call.message.sender)
    before = [attempt for attempt in game.attempts(asked) if attempt.person_id == person]
    tries = 1 if asked.with_choices else TRIES
    if in_group and (asked.with_choices or len(before) >= tries):
        return ""
    right = _is_accepted(call, asked, given)
    if not right and is_a_question(given):
        store.stray(call.connection, game.quiz)
        return words.not_an_answer
    if not right and in_group and _is_late(call, game, given):
        return words.too_late
    store.add_attempt(call.connection, asked, person, len(before) + 1, given, right)
    if right:
        return game.close(_praise(call, game, asked, given), call.message)
    if in_group and len(outside.unsent(call.connection, call.message.place)) >= MAX_UNSENT:
        return ""
    if len(before) + 1 < tries:
        appeal = Choice(label=words.appeal_button, message=f"/appeal {asked.id}")
        return Response(words.second_try, buttons=(*game.helps(asked)[:2], appeal), wants_reply=True)
    if in_group:
        return words.no_more_tries
    return game.close(words.wrong.format(answer=_revealed(asked)), call.message)


def pick(call: Call) -> str | Response:
    """A vote in a poll. In a group, only a player's first counts, and nothing is said until the round ends."""
    question_id, _, option = call.argument.partition(" ")
    game, index = _game(call), number_in(option)
    asked = game.asked[-1] if game else None
    if not (game and asked and asked.id == number_in(question_id) and asked.with_choices):
        return "" if call.message.in_group else QUIZ_WORDS[call.language].question_over
    person = people.meet(call.connection, call.message.sender)
    before = [attempt for attempt in game.attempts(asked) if attempt.person_id == person]
    if index is None or index >= len(asked.content.choices) or (before and game.quiz.in_group):
        return ""
    given = asked.content.choices[index]
    right = given == asked.content.answer
    store.add_attempt(call.connection, asked, person, len(before) + 1, given, right)
    if game.quiz.in_group:
        return ""
    verdict = _praise(call, game, asked, given) if right else game.words.wrong.format(answer=_revealed(asked))
    return game.close(verdict, call.message)


def time_out(call: Call) -> str | Response:
    game = _game(call)
    if call.message.sender != TIMER or not game or game.asked[-1].id != number_in(call.argument):
        return ""
    return _end_round(call, game, game.words.round_over)


@_on_open_question
def hint(call: Call, game: Game, asked: Asked) -> str | Response:
    question, words = asked.content, game.words
    wrong = [choice for choice in question.choices if choice != question.answer]
    if asked.hints >= (min(len(wrong) - 1, hints.MAX_HINTS) if asked.with_choices else hints.MAX_HINTS):
        return words.no_more_hints
    store.update_question(call.connection, asked, hints=asked.hints + 1)
    if asked.with_choices:
        return words.hint_not.format(choice=sorted(wrong)[asked.hints])
    return Response(words.hint.format(hint=hints.hint(question, asked.hints + 1)), wants_reply=True)


@_on_open_question
def skip(call: Call, game: Game, asked: Asked) -> str | Response:
    if not game.quiz.in_group:
        person = people.meet(call.connection, call.message.sender)
        store.add_attempt(call.connection, asked, person, len(game.attempts(asked)) + 1, None, False)
    return _end_round(call, game, game.words.skipped)


@_on_open_question
def switch_choices(call: Call, game: Game, asked: Asked) -> str | Response:
    """Between typed answers and polls. A poll that is already open stays so."""
    game.quiz = game.quiz._replace(with_choices=not game.quiz.with_choices)
    store.change(call.connection, game.quiz, with_choices=game.quiz.with_choices)
    if not game.quiz.with_choices:
        return game.words.typed_again
    if not asked.content.choices:
        return game.words.no_choices
    return game.show(asked, asked.content.standalone)


def stop(call: Call) -> str | Response:
    game = _game(call)
    meant = number_in(call.argument)
    if game and meant is not None and meant not in (asked.id for asked in game.asked):
        return game.words.question_over
    return game.finish() if game else QUIZ_WORDS[call.language].no_quiz


def _end_round(call: Call, game: Game, announcement: str) -> Response:
    asked, words = game.asked[-1], game.words
    verdict = announcement.format(answer=_revealed(asked))
    if winners := [attempt.name for attempt in game.attempts(asked) if attempt.is_right]:
        named = winners[:MAX_RANKED] + [f"+{len(winners) - MAX_RANKED}"] * (len(winners) > MAX_RANKED)
        verdict += "\n" + words.right_players.format(players=format_list(named, locale=game.quiz.language))
    return game.close(verdict, call.message)


def _is_accepted(call: Call, asked: Asked, given: str) -> bool:
    """What the operator once upheld is right from then on."""
    if is_right(Knowledge(call.connection), asked.content, given):
        return True
    return name_key(given) in {*map(name_key, store.upheld_answers(call.connection, asked.content.key()))} - {""}


def _is_late(call: Call, game: Game, given: str) -> bool:
    recent = [asked for asked in game.asked[-2:] if asked.closed_at and now() - asked.closed_at < LATE]
    return any(_is_accepted(call, asked, given) for asked in recent)


def _praise(call: Call, game: Game, asked: Asked, given: str) -> str:
    """It always names the answer that later questions build on."""
    words, question = game.words, asked.content
    if game.quiz.in_group:
        return words.won_round.format(player=call.message.sender.name, answer=_revealed(asked))
    only_that = question.model_copy(update={"truths": question.truths[:1], "also_true": ()})
    is_another = only_that != question and not is_right(Knowledge(call.connection), only_that, given)
    said = (words.also if is_another else words.right[asked.position % len(words.right)]).format(
        answer=_revealed(asked)
    )
    return f"{said} {words.streak.format(count=streak)}" if (streak := game.streak()) >= MIN_STREAK else said


def _revealed(asked: Asked) -> str:
    """The sentence brings its own full stop."""
    return asked.content.answer.rstrip(".。")
