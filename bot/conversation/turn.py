"""A message comes in, and a response goes out. Telegram, the terminal and `twinsay ask` all come through here."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import uuid4

from sqlalchemy import Connection

from bot.conversation import commands, gate
from bot.conversation.messages import FrontEnd, Message, Response
from bot.conversation.words import WORDS
from bot.store import conversations, people
from bot.store.conversations import Place
from bot.store.people import Sender
from bot.store.text import storable
from bot.store.transactions import read, write
from engine.dialogue import MAX_HISTORY, MAX_QUESTION_CHARS, Answerer, Exchange, Question, Reply, language_of
from kb.database import Database


async def ask(database: Database, answerer: Answerer, text: str, history: Sequence[Exchange] = ()) -> Reply:
    """One question, after the given history, logged as a conversation of its own. It is never read as a command."""
    message = Message(Place(f"ask:{uuid4().hex}"), Sender("ask"), f"/ask {text}")
    response = await take_turn(database, answerer, message, FrontEnd(), history)
    return response.turn.reply if response.turn else Reply(text=WORDS["en"].ask_how, outcome="chat")


async def take_turn(
    database: Database,
    answerer: Answerer,
    message: Message,
    front_end: FrontEnd,
    history: Sequence[Exchange] | None = None,
) -> Response:
    """`history` stands in for the stored one. Nothing is written until the response is ready, so a retry is safe."""
    if message.text is None:
        return await write(database, _refuse_attachment, message, front_end)
    text = storable(message.text).strip()
    command = commands.parse(text) or commands.Command("ask", text)
    if command.name != "ask" or not command.argument:
        return await write(database, _obey, message, front_end, command)
    question = await read(database, _question, message, command.argument, history)
    if isinstance(question, str):
        return await write(database, _turn_away, front_end, question)
    async with front_end.waiting():
        reply = await answerer.answer(question, front_end.on_text)
    return await write(database, _record, message, front_end, question, reply)


def _question(
    connection: Connection, message: Message, text: str, history: Sequence[Exchange] | None
) -> Question | str:
    """Or why the engine may not be asked."""
    if (refusal := gate.refusal(connection, message)) is not None:
        return refusal
    if spent := gate.over_allowance(connection, message):
        return spent
    text = text[:MAX_QUESTION_CHARS]
    return Question(
        text=text,
        history=conversations.history(connection, message.place) if history is None else tuple(history[-MAX_HISTORY:]),
        language=language_of(text, default=people.language(connection, message.sender)),
        decoding=gate.variant(connection, message.sender),
    )


def _record(
    connection: Connection, message: Message, front_end: FrontEnd, question: Question, reply: Reply
) -> Response:
    person_id = people.meet(connection, message.sender, language=question.language)
    turn = conversations.record(connection, message.place, person_id, question, reply)
    return _respond(connection, message, front_end, Response(reply.text, turn))


def _obey(connection: Connection, message: Message, front_end: FrontEnd, command: commands.Command) -> Response:
    if (refusal := gate.refusal(connection, message)) is not None:
        return _turn_away(connection, front_end, refusal)
    response = commands.run(connection, command, message, front_end)
    if command.name == "forget":  # meeting them would bring them back
        return _deliver(connection, front_end, response)
    return _respond(connection, message, front_end, response)


def _turn_away(connection: Connection, front_end: FrontEnd, refusal: str) -> Response:
    return _deliver(connection, front_end, Response(refusal))


def _refuse_attachment(connection: Connection, message: Message, front_end: FrontEnd) -> Response:
    if (refusal := gate.refusal(connection, message)) is not None:
        return _turn_away(connection, front_end, refusal)
    words = WORDS[people.language(connection, message.sender)]
    return _respond(connection, message, front_end, Response(words.text_only))


def _respond(connection: Connection, message: Message, front_end: FrontEnd, response: Response) -> Response:
    # Someone who is turned away is not remembered.
    known = message.admitted or people.is_admitted(connection, message.sender, message.place.chat)
    if known and people.inform(connection, people.meet(connection, message.sender)):
        notice = WORDS[people.language(connection, message.sender)].logged
        if notice not in response.text:
            response = replace(response, text=f"{response.text}\n\n{notice}")
    return _deliver(connection, front_end, response)


def _deliver(connection: Connection, front_end: FrontEnd, response: Response) -> Response:
    if front_end.deliver:
        front_end.deliver(connection, response)
    return response
