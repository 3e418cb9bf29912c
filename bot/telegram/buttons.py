"""What pressing a button does."""

import re
from typing import NamedTuple

from sqlalchemy import Connection

from bot.conversation.explanation import explain
from bot.conversation.messages import Response
from bot.conversation.words import WORDS
from bot.store import conversations, offers, people
from bot.store.offers import Offer
from bot.store.outbox import Outgoing
from bot.store.people import Sender
from bot.telegram.events import Pressed, Said, address
from bot.telegram.rendering import enqueue

_DATA = re.compile(r"(why|up|down|(choice|say)(\d{1,3})):(\d{1,18})", re.ASCII)


class Effect(NamedTuple):
    toast: str | None = None
    said: Said | None = None  # a choice is the same as sending its message


def press(connection: Connection, pressed: Pressed) -> Effect:
    """The data is whatever a client chose to send, not necessarily a button's."""
    match = _DATA.fullmatch(pressed.data)
    effect = _effect(connection, pressed, match[2] or match[1], int(match[3] or 0), int(match[4])) if match else None
    return effect or Effect(WORDS[people.language(connection, pressed.sender)].stale_button)


def picked(offer: Offer | None, index: int, sender: Sender) -> Said | None:
    if offer is None or not 0 <= index < len(offer.messages):
        return None
    return Said(offer.chat_id, offer.topic, sender, offer.messages[index])


def _effect(connection: Connection, pressed: Pressed, action: str, index: int, row_id: int) -> Effect | None:
    if action == "say":
        offer = offers.in_chat(connection, pressed.chat_id, row_id)
    elif not (turn := conversations.turn_in_chat(connection, address(pressed.chat_id), row_id)):
        return None
    elif action == "choice":
        offer = Offer(pressed.chat_id, turn.place.topic, [choice.message for choice in turn.reply.choices])
    elif action == "why":
        to = Outgoing(pressed.chat_id, turn.place.topic, reply_to=pressed.message_id)
        enqueue(connection, to, Response(explain(turn)))
        return Effect()
    else:
        conversations.rate(connection, turn.id, people.meet(connection, pressed.sender), 1 if action == "up" else -1)
        return Effect(WORDS[turn.language].rated)
    said = picked(offer, index, pressed.sender)
    return Effect(said=said) if said else None
