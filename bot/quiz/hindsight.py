"""Looking back at a question: "Why?" and "I was right"."""

from sqlalchemy import Connection, select

from bot.conversation.call import Call
from bot.conversation.explanation import sourced
from bot.quiz import store
from bot.quiz.intents import number_in
from bot.quiz.words import QUIZ_WORDS
from bot.store import conversations, people
from bot.store.conversations import Place
from bot.store.schema import turns

MAX_LISTED = 8


def is_about_quiz(connection: Connection, place: Place) -> bool:
    """Whether a quiz's question ended after the conversation's last answer."""
    asked, turn = store.last_closed(connection, place), conversations.last_turn(connection, place)
    if not (asked and asked.closed_at):
        return False
    if not turn:
        return bool(store.running(connection, place))
    return bool(connection.scalar(select(turns.c.created_at < asked.closed_at).where(turns.c.id == turn.id)))


def why(call: Call) -> str | None:
    """The fact behind a question that is over. None if the bot's last answer is what is meant."""
    connection, place, meant = call.connection, call.message.place, number_in(call.argument)
    asked, quiz = store.last_closed(connection, place, meant), store.running(connection, place)
    if not asked or not (meant or is_about_quiz(connection, place)):
        turn = conversations.last_turn(connection, place)
        return QUIZ_WORDS[quiz.language].why_later if quiz and not (turn and turn.reply.facts) else None
    if quiz:
        store.stray(connection, quiz)
    question = asked.content
    others = [truth.names[0] for truth in question.truths[1:]]
    listed = ", ".join(others[:MAX_LISTED] + ["…"] * (len(others) > MAX_LISTED))
    also = [QUIZ_WORDS[question.language].also_accepted.format(answers=listed)] * bool(others)
    return "\n".join([question.standalone, *sourced([question.fact], question.language), *also])


def appeal(call: Call) -> str:
    connection, words = call.connection, QUIZ_WORDS[call.language]
    person = people.meet(connection, call.message.sender)
    if not (miss := store.last_miss(connection, call.message.place, person, number_in(call.argument))):
        return words.nothing_to_appeal
    return words.appealed.format(given=miss[1]) if store.appeal(connection, miss[0]) else words.appealed_before
