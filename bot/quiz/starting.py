"""/quiz and /review."""

from random import Random
from typing import NamedTuple

from babel.dates import format_timedelta
from babel.lists import format_list
from sqlalchemy import Connection

from bot.conversation import gate
from bot.conversation.call import Call
from bot.conversation.messages import Message, Response
from bot.quiz import review, store
from bot.quiz.intents import USUAL_LENGTH, Wish
from bot.quiz.rounds import Game
from bot.quiz.store import Quiz
from bot.quiz.words import QUIZ_WORDS
from bot.store import conversations, people
from bot.store.schema import now
from engine.dialogue import Choice, Language, Question, Reply, language_of
from engine.quiz.messages import Posed, QuizRequest
from kb.lookup import Knowledge
from kb.text import name_key


class Opening(NamedTuple):
    """A quiz that was asked for, before the engine has found its topic."""

    wish: Wish
    request: QuizRequest


def opening(connection: Connection, message: Message, wish: Wish, random: Random) -> Opening:
    request = QuizRequest(
        topic=wish.topic,
        history=conversations.history(connection, message.place),
        stale=store.recent_keys(connection, message.place),
        language=_language(connection, message, wish.topic),
        seed=random.getrandbits(31),
    )
    return Opening(wish, request)


def start(connection: Connection, message: Message, opened: Opening, posed: Posed) -> Response:
    wish, language = opened.wish, opened.request.language
    person = people.meet(connection, message.sender, language=language)
    if not (posed.topic and posed.question):
        return _no_quiz(wish, posed, language)
    seconds = wish.seconds if message.in_group else None
    settings = language, wish.length, opened.request.seed, wish.with_choices, seconds
    quiz = Quiz(0, message.place, message.in_group, posed.topic.title, posed.topic, *settings)
    words = QUIZ_WORDS[language]
    text = (words.opening_in_group if quiz.in_group else words.opening).format_map(quiz._asdict())
    # As a turn of the conversation, the topic is what "she" and a bare /quiz mean afterwards.
    about = () if posed.topic.about is None else (posed.topic.about,)
    asked = Question(text=f"/quiz {quiz.title}", language=language)
    conversations.record(connection, message.place, person, asked, Reply(text=text, outcome="chat", about=about))
    return Response(text, then=Game(connection, store.begin(connection, quiz, person, [posed.question])).ask_next())


def start_review(call: Call) -> str | Response:
    connection, message, words = call.connection, call.message, QUIZ_WORDS[call.language]
    if message.in_group:
        return words.only_in_private
    if spent := gate.over_allowance(connection, message):
        return spent
    person = people.meet(connection, message.sender)
    if not (due := review.due(connection, person, USUAL_LENGTH)):
        upcoming = review.next_due(connection, person)
        wait = upcoming and format_timedelta(upcoming - now(), add_direction=True, locale=call.language)
        return words.nothing_due.format(when=wait) if wait else words.nothing_missed
    quiz = Quiz(0, message.place, False, words.review_title, None, call.language, len(due), 0, False, None)
    game = Game(connection, store.begin(connection, quiz, person, due))
    return Response(words.opening_review.format(length=len(due)), then=game.ask_next())


def _no_quiz(wish: Wish, posed: Posed, language: Language) -> Response:
    words = QUIZ_WORDS[language]
    buttons = tuple(Choice(label=one.label, message=wish.for_topic(one.message)) for one in posed.suggestions)
    if posed.outcome == "ambiguous":
        return Response(words.ambiguous_topic.format(topic=wish.topic), buttons=buttons)
    if posed.topic:
        text = words.thin_topic.format(topic=posed.topic.title)
    else:
        text = words.no_topic if posed.outcome == "unnamed" else words.unknown_topic.format(topic=wish.topic)
    others = format_list([button.label for button in buttons], "or", locale=language)
    return Response(f"{text} {words.try_these.format(topics=others)}" if buttons else text, buttons=buttons)


def _language(connection: Connection, message: Message, topic: str) -> Language:
    """That of the player's words. An id is in none, and nor is a bare command."""
    usual, text = people.language(connection, message.sender), message.text or ""
    if not text.startswith("/"):
        return language_of(text, usual)
    found = Knowledge(connection).find(topic) if topic else []
    return usual if found and name_key(topic) not in map(name_key, found[0].names) else language_of(topic, usual)
