"""Takes events into the database, or drops them. Nothing here waits for the engine."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection
from telegram import User

from bot.conversation import commands, gate
from bot.conversation.messages import Response
from bot.conversation.words import WORDS
from bot.store import inbox, offers, people
from bot.store.outbox import Outgoing
from bot.store.people import Sender
from bot.telegram import buttons
from bot.telegram.events import PAYLOAD, Event, Joined, Pressed, Said, Upgraded, Voted, address
from bot.telegram.groups import follow_upgrade, greeting
from bot.telegram.rendering import enqueue
from bot.telegram.words import NOTICES

FLOOD = 3  # messages of one person that wait in a group, after which others' go first
# These change no conversation, so under overload they need not wait behind their chat's question.
OVERTAKING = ("help", "why", "stats", "leaderboard", "remind", "anki", "invite", "export")


class Receipt(NamedTuple):
    lane: str | None = None  # where a message now waits
    chat_id: int | None = None  # for which something now waits to be sent
    toast: str | None = None  # for whoever pressed a button
    cancelled: tuple[int, ...] = ()  # rows of the inbox


class Intake:
    def __init__(self, me: User, open_to_all: bool, is_overloaded: Callable[[], bool]) -> None:
        self._me = me
        self._open_to_all = open_to_all
        self._is_overloaded = is_overloaded

    def admits(self, connection: Connection, sender: Sender, chat_id: int) -> bool:
        return self._open_to_all or people.is_admitted(connection, sender, address(chat_id))

    def accept(self, connection: Connection, events: Sequence[tuple[int, Event]]) -> list[Receipt]:
        """Each comes with its update's id."""
        known = inbox.known_updates(connection, [update_id for update_id, _ in events])
        receipts = []
        for update_id, event in events:
            receipts.append(Receipt() if update_id in known else self._accept(connection, update_id, event))
            known.add(update_id)
        return receipts

    def _accept(self, connection: Connection, update_id: int, event: Event) -> Receipt:
        if isinstance(event, Upgraded):
            follow_upgrade(connection, event)
            return Receipt()
        if gate.is_blocked(connection, event.sender):
            return Receipt()
        match event:
            case Said():
                return self._queue(connection, update_id, event)
            case Pressed():
                return self._press(connection, update_id, event)
            case Voted():
                said = buttons.picked(offers.of_poll(connection, event.poll_id), event.option, event.sender)
                return self._queue(connection, update_id, said) if said else Receipt()
            case Joined():
                return self._greet(connection, update_id, event)

    def _queue(self, connection: Connection, update_id: int, said: Said) -> Receipt:
        if said.may_repeat and said.fingerprint and inbox.has_fingerprint(connection, said.fingerprint):
            return Receipt()
        # What waits ahead of it may be the invitation that admits its sender. The worker looks again.
        if not (
            self.admits(connection, said.sender, said.chat_id)
            or needs_no_admission(connection, said)
            or (not said.in_group and inbox.has_waiting(connection, said.lane))
        ):
            return Receipt()
        command = _command(said)
        if command == "cancel" and (cancelled := _cancel(connection, said)):
            inbox.add(connection, update_id, fingerprint=said.fingerprint)
            return Receipt(chat_id=said.chat_id, cancelled=cancelled)
        lane = f"{said.lane}/commands" if command in OVERTAKING and self._is_overloaded() else said.lane
        inbox.add(
            connection,
            update_id,
            lane=lane,
            account=said.sender.account,
            payload=PAYLOAD.dump_python(said),
            fingerprint=said.fingerprint,
            flooding=said.in_group and _is_flooding(connection, lane, said.sender),
        )
        return Receipt(lane=lane)

    def _press(self, connection: Connection, update_id: int, pressed: Pressed) -> Receipt:
        admitted = self.admits(connection, pressed.sender, pressed.chat_id)
        effect = buttons.press(connection, pressed) if admitted or pressed.offers_a_message else buttons.Effect()
        if effect.said and (receipt := self._queue(connection, update_id, effect.said)) != Receipt():
            return receipt
        if not admitted:
            return Receipt(toast=WORDS[pressed.sender.locale].private)
        inbox.add(connection, update_id)
        return Receipt(chat_id=pressed.chat_id, toast=effect.toast)

    def _greet(self, connection: Connection, update_id: int, joined: Joined) -> Receipt:
        if inbox.has_fingerprint(connection, joined.fingerprint):
            return Receipt()
        inbox.add(connection, update_id, fingerprint=joined.fingerprint)
        admitted = self._open_to_all or people.is_admitted_group(connection, address(joined.chat_id))
        text = greeting(self._me, people.language(connection, joined.sender), admitted)
        enqueue(connection, Outgoing(joined.chat_id, 0), Response(text))
        return Receipt(chat_id=joined.chat_id)


def needs_no_admission(connection: Connection, said: Said) -> bool:
    """Anyone may ask to join, and anyone of whom something is stored may have it or erase it."""
    command = None if said.in_group else _command(said)
    has_rights = command in ("export", "forget") and people.find(connection, said.sender.account) is not None
    return said.injected or command == "start" or has_rights


def _command(said: Said) -> str | None:
    command = commands.parse(said.text or "")
    return command.name if command else None


def _is_flooding(connection: Connection, lane: str, sender: Sender) -> bool:
    """It lasts until all their messages are handled, so that those keep their order."""
    waiting = inbox.waiting_from(connection, lane, sender.account, FLOOD)
    return len(waiting) == FLOOD or any(item.flooding for item in waiting)


def _cancel(connection: Connection, said: Said) -> tuple[int, ...]:
    """Withdraws the sender's own questions here, begun or not."""
    waiting = inbox.waiting_from(connection, said.lane, said.sender.account)
    questions = [item for item in waiting if _command(PAYLOAD.validate_python(item.payload)) in (None, "ask", "quiz")]
    for item in questions:
        inbox.finish(connection, item.id)
    if questions:
        to = Outgoing(said.chat_id, said.topic, reply_to=said.reply_to, replaces=questions[-1].preview)
        enqueue(connection, to, Response(NOTICES[people.language(connection, said.sender)].cancelled))
    return tuple(item.id for item in questions)
