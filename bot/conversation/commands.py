"""The commands. Each runs in one transaction, without the engine, and returns what to say."""

import re
from typing import NamedTuple

from sqlalchemy import Connection

from bot.conversation import privacy
from bot.conversation.call import Call, Handler
from bot.conversation.explanation import explain
from bot.conversation.messages import FrontEnd, Message, Response
from bot.quiz import hindsight, intents, moves, records, reminders, starting
from bot.quiz import store as quizzes
from bot.store import conversations, invitations, people
from bot.store.conversations import Place
from bot.store.people import Role

_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(?![\w/])(.*)", re.ASCII | re.DOTALL)


class Command(NamedTuple):
    name: str
    argument: str = ""
    addressee: str | None = None  # as in /help@some_bot


def parse(text: str) -> Command | None:
    match = _COMMAND.fullmatch(text.strip())
    return Command(match[1].lower(), match[3].strip(), match[2]) if match else None


def meant_by(connection: Connection, place: Place, text: str) -> Command:
    """Plain words are a question, or in a quiz an answer, unless they stand for a command."""
    if (topic := intents.topic_in(text)) is not None:
        return Command("quiz", topic)
    move = intents.move_in(text)
    if quizzes.running(connection, place):
        return Command("answer", text) if not move or moves.is_an_answer(connection, place, text) else Command(move)
    if move in ("why", "appeal") and hindsight.is_about_quiz(connection, place):
        return Command(move)
    return Command("ask", text)


def run(connection: Connection, command: Command, message: Message, front_end: FrontEnd) -> Response:
    call = Call(connection, command.argument, message, front_end, people.language(connection, message.sender))
    handler = HANDLERS.get(command.name) or _UNLISTED.get(command.name)
    said = handler(call) if handler else call.words.unknown_command
    return Response(said) if isinstance(said, str) else said


def _start(call: Call) -> str:
    # A code that was posted in a group is for whoever is quickest, so it is not taken there.
    if call.argument and call.front_end.invitation_link and not call.message.in_group:
        held = people.role(call.connection, call.message.sender)
        if role := invitations.redeem(call.connection, call.argument, held):
            people.grant(call.connection, call.message.sender, role)
            return f"{call.words.now_owner if role is Role.OWNER else call.words.now_member}\n\n{_help(call)}"
    if call.message.admitted:
        return _help(call)
    return call.words.bad_invitation if call.argument else call.words.private


def _help(call: Call) -> str:
    menu = "\n".join(f"/{name} — {call.words.commands[name]}" for name in call.front_end.menu)
    return f"{call.words.introduction}\n\n{menu}\n\n{call.words.logged}"


def _new(call: Call) -> str:
    quizzes.end(call.connection, call.message.place)
    conversations.end(call.connection, call.message.place)
    return call.words.new_conversation


def _why(call: Call) -> str:
    if of_quiz := hindsight.why(call):
        return of_quiz
    turn = conversations.last_turn(call.connection, call.message.place)
    return explain(turn) if turn else call.words.nothing_to_explain


def _ask_nothing(call: Call) -> str:
    return call.words.ask_how


def _cancel(call: Call) -> str:
    return call.words.nothing_to_cancel


def _invite(call: Call) -> str:
    if not call.front_end.invitation_link or people.role(call.connection, call.message.sender) is not Role.OWNER:
        return call.words.owner_only
    if call.message.in_group:
        people.admit_group(call.connection, call.message.place.chat)
        return f"{call.words.group_admitted}\n\n{call.words.logged}"
    link = call.front_end.invitation_link(invitations.issue(call.connection, Role.MEMBER))
    return call.words.invitation.format(link=link, days=invitations.LIFETIME[Role.MEMBER].days)


HANDLERS: dict[str, Handler] = {
    "start": _start,
    "ask": _ask_nothing,  # with a question after it, /ask goes to the engine
    "why": _why,
    "new": _new,
    "quiz": _help,  # it goes to the engine, and never gets here
    "choices": moves.switch_choices,  # with no quiz running, or with a topic, it starts one as /quiz does
    "hint": moves.hint,
    "skip": moves.skip,
    "stop": moves.stop,
    "appeal": hindsight.appeal,
    "review": starting.start_review,
    "stats": records.stats,
    "leaderboard": records.leaderboard,
    "remind": reminders.remind,
    "anki": records.export_to_anki,
    "cancel": _cancel,  # a front end that can stop an answer does so before the message gets here
    "invite": _invite,
    **privacy.HANDLERS,
    "help": _help,
}
# What a typed answer, a vote and the timer come as.
_UNLISTED: dict[str, Handler] = {"answer": moves.answer, "pick": moves.pick, "timeout": moves.time_out}
ADVANCING = frozenset({"skip", *_UNLISTED})  # these may need a quiz's next question
