"""The commands. Each runs in one transaction, without the engine, and returns what to say."""

import re
from typing import NamedTuple

from sqlalchemy import Connection

from bot.conversation import privacy
from bot.conversation.call import Call, Handler
from bot.conversation.explanation import explain
from bot.conversation.messages import FrontEnd, Message, Response
from bot.store import conversations, invitations, people
from bot.store.people import Role

_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(?![\w/])(.*)", re.ASCII | re.DOTALL)


class Command(NamedTuple):
    name: str
    argument: str = ""
    addressee: str | None = None  # as in /help@some_bot


def parse(text: str) -> Command | None:
    match = _COMMAND.fullmatch(text.strip())
    return Command(match[1].lower(), match[3].strip(), match[2]) if match else None


def run(connection: Connection, command: Command, message: Message, front_end: FrontEnd) -> Response:
    call = Call(connection, command.argument, message, front_end, people.language(connection, message.sender))
    said = HANDLERS[command.name](call) if command.name in HANDLERS else call.words.unknown_command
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
    conversations.end(call.connection, call.message.place)
    return call.words.new_conversation


def _why(call: Call) -> str:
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
    "cancel": _cancel,  # a front end that can stop an answer does so before the message gets here
    "invite": _invite,
    **privacy.HANDLERS,
    "help": _help,
}
