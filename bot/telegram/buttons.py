"""The buttons under a reply, and what pressing one does."""

import re
from typing import NamedTuple

from sqlalchemy import Connection

from bot.conversation.explanation import explain
from bot.conversation.words import WORDS
from bot.store import conversations, people
from bot.store.conversations import Turn
from bot.store.outbox import Keyboard, Outgoing
from bot.telegram.courier import enqueue
from bot.telegram.events import Pressed, Said, address

_DATA = re.compile(r"(why|up|down|choice(\d{1,3})):(\d{1,18})", re.ASCII)


class Effect(NamedTuple):
    toast: str | None = None
    said: Said | None = None  # a choice is the same as sending its message


def keyboard(turn: Turn | None) -> Keyboard:
    if turn is None or turn.reply.outcome == "chat":
        return ()
    if turn.reply.choices:
        return [[(choice.label, f"choice{index}:{turn.id}")] for index, choice in enumerate(turn.reply.choices)]
    return [[(WORDS[turn.language].why, f"why:{turn.id}"), ("👍", f"up:{turn.id}"), ("👎", f"down:{turn.id}")]]


def press(connection: Connection, pressed: Pressed) -> Effect:
    """The data is whatever a client chose to send, not necessarily a button's."""
    match = _DATA.fullmatch(pressed.data)
    turn = conversations.turn_in_chat(connection, address(pressed.chat_id), int(match[3])) if match else None
    if not match or not turn or (match[2] and int(match[2]) >= len(turn.reply.choices)):
        return Effect(WORDS[people.language(connection, pressed.sender)].stale_button)
    if match[1] == "why":
        enqueue(connection, Outgoing(pressed.chat_id, turn.place.topic, explain(turn), reply_to=pressed.message_id))
        return Effect()
    if match[2]:
        choice = turn.reply.choices[int(match[2])]
        return Effect(said=Said(pressed.chat_id, turn.place.topic, pressed.sender, choice.message))
    conversations.rate(connection, turn.id, people.meet(connection, pressed.sender), 1 if match[1] == "up" else -1)
    return Effect(WORDS[turn.language].rated)
