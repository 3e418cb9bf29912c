"""A message comes in, and a response goes out. Telegram, the terminal and `twinsay ask` all come through here."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from uuid import uuid4

from sqlalchemy import Connection

from bot.conversation import commands, gate, privacy
from bot.conversation.commands import Command
from bot.conversation.messages import FrontEnd, Message, Response
from bot.conversation.words import WORDS
from bot.oversight import standing
from bot.quiz import intents, preparing, starting
from bot.quiz import store as quizzes
from bot.quiz.moves import TIMER
from bot.quiz.starting import Opening
from bot.store import conversations, people
from bot.store.conversations import Place
from bot.store.people import Sender
from bot.store.text import storable
from bot.store.transactions import read, write
from engine.dialogue import MAX_HISTORY, MAX_QUESTION_CHARS, Answerer, Exchange, Question, Reply, language_of
from engine.quiz.messages import Posed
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
    """`history` stands in for the stored one. Nothing is stored until the response is ready, so a retry is safe."""
    match await read(database, _understand, message, history):
        case str(refusal):
            return await write(database, _deliver, front_end, Response(refusal))
        case None:
            return await write(database, _refuse_attachment, message, front_end)
        case Question() as question:
            async with front_end.waiting():
                reply = await answerer.answer(question, front_end.on_text)
            return await write(database, _record, message, front_end, question, reply)
        case Opening() as opening:
            async with front_end.waiting():
                posed = await answerer.pose(opening.request)
            response = await write(database, _start_quiz, message, front_end, opening, posed)
        case Command(name="export" | "anki") as command:  # long work, which must not hold up others' writes
            response = await read(database, commands.run, command, message, front_end)
            return await write(database, _respond, message, front_end, response)
        case Command(name="forget") as command:
            while await write(database, privacy.erase_ahead, message, command.argument):
                pass
            return await write(database, _obey, message, front_end, command)
        case Command() as command:
            if command.name not in commands.ADVANCING:
                return await write(database, _obey, message, front_end, command)
            if not await preparing.is_ready(database, message.place):
                async with front_end.waiting():
                    await preparing.prepare(database, answerer, message.place)
            response = await write(database, _obey, message, front_end, command)
    preparing.prepare_meanwhile(database, answerer, message.place)
    return response


def _understand(
    connection: Connection, message: Message, history: Sequence[Exchange] | None
) -> Question | Opening | Command | str | None:
    """What the message asks for, or why that is refused. None if it is no text."""
    held = standing.of(connection, message.sender.account)
    if held and held.blocked:
        return ""  # they are told nothing
    if message.text is None:
        return None
    text = storable(message.text).strip()
    command = commands.parse(text) or commands.meant_by(connection, message.place, text)
    if command.name == "choices" and not command.argument and quizzes.running(connection, message.place):
        return command
    if command.name not in ("quiz", "choices") and (command.name != "ask" or not command.argument):
        return command
    if spent := gate.over_allowance(connection, message, held):
        return spent
    if command.name != "ask":
        wish = intents.wish_in(command.argument)
        wish = wish._replace(with_choices=wish.with_choices or command.name == "choices")
        return starting.opening(connection, message, wish, Random())
    text = command.argument[:MAX_QUESTION_CHARS]
    return Question(
        text=text,
        history=conversations.history(connection, message.place) if history is None else tuple(history[-MAX_HISTORY:]),
        language=language_of(text, default=(held and held.language) or message.sender.locale),
        decoding=gate.variant(connection, message.sender),
    )


def _record(
    connection: Connection, message: Message, front_end: FrontEnd, question: Question, reply: Reply
) -> Response:
    person_id = people.meet(connection, message.sender, language=question.language)
    turn = conversations.record(connection, message.place, person_id, question, reply)
    # In a quiz, only /ask gets this far.
    if commands.parse(message.text or "") and (quiz := quizzes.running(connection, message.place)):
        quizzes.stray(connection, quiz)
    return _respond(connection, message, front_end, Response(reply.text, turn), person_id)


def _start_quiz(
    connection: Connection, message: Message, front_end: FrontEnd, opening: Opening, posed: Posed
) -> Response:
    return _respond(connection, message, front_end, starting.start(connection, message, opening, posed))


def _obey(connection: Connection, message: Message, front_end: FrontEnd, command: Command) -> Response:
    response = commands.run(connection, command, message, front_end)
    # The timer is nobody, and meeting someone who was forgotten would bring them back.
    if command.name == "forget" or message.sender == TIMER:
        return _deliver(connection, front_end, response)
    return _respond(connection, message, front_end, response)


def _refuse_attachment(connection: Connection, message: Message, front_end: FrontEnd) -> Response:
    words = WORDS[people.language(connection, message.sender)]
    return _respond(connection, message, front_end, Response(words.text_only))


def _respond(
    connection: Connection, message: Message, front_end: FrontEnd, response: Response, person_id: int | None = None
) -> Response:
    # Someone who is turned away is not remembered.
    known = message.admitted or people.is_admitted(connection, message.sender, message.place.chat)
    has_room = response.text and not response.poll
    if known and has_room and people.inform(connection, person_id or people.meet(connection, message.sender)):
        notice = WORDS[people.language(connection, message.sender)].logged
        if notice not in response.text:
            response = replace(response, text=f"{response.text}\n\n{notice}")
    return _deliver(connection, front_end, response)


def _deliver(connection: Connection, front_end: FrontEnd, response: Response) -> Response:
    if front_end.deliver:
        front_end.deliver(connection, response)
    return response
