"""Takes an event into the database, or drops it. Nothing here waits for the engine."""

from typing import NamedTuple

from sqlalchemy import Connection

from bot.conversation import commands
from bot.conversation.words import WORDS
from bot.store import inbox, offers, people
from bot.store.people import Sender
from bot.telegram import buttons
from bot.telegram.events import PAYLOAD, Event, Pressed, Said, Upgraded, Voted, address
from bot.telegram.groups import follow_upgrade


class Receipt(NamedTuple):
    lane: str | None = None  # where a message now waits
    toast: str | None = None  # for whoever pressed a button


class Intake:
    def __init__(self, open_to_all: bool) -> None:
        self._open_to_all = open_to_all

    def admits(self, connection: Connection, sender: Sender, chat_id: int) -> bool:
        return self._open_to_all or people.is_admitted(connection, sender, address(chat_id))

    def accept(self, connection: Connection, update_id: int, event: Event) -> Receipt:
        if inbox.has_update(connection, update_id):
            return Receipt()
        match event:
            case Said():
                return self._queue(connection, update_id, event)
            case Pressed():
                return self._press(connection, update_id, event)
            case Voted():
                offer = offers.of_poll(connection, event.poll_id)
                said = buttons.picked(offer, event.option, event.sender)
                return self._queue(connection, update_id, said) if said else Receipt()
            case Upgraded():
                follow_upgrade(connection, event)
                return Receipt()

    def _queue(self, connection: Connection, update_id: int, said: Said) -> Receipt:
        if said.may_repeat and said.fingerprint and inbox.has_fingerprint(connection, said.fingerprint):
            return Receipt()
        # What waits ahead of it may be the invitation that admits its sender. The worker looks again.
        if not (
            self.admits(connection, said.sender, said.chat_id)
            or asks_to_join(said)
            or inbox.has_waiting(connection, said.lane)
        ):
            return Receipt()
        inbox.add(connection, update_id, said.lane, PAYLOAD.dump_python(said), said.fingerprint)
        return Receipt(lane=said.lane)

    def _press(self, connection: Connection, update_id: int, pressed: Pressed) -> Receipt:
        if not self.admits(connection, pressed.sender, pressed.chat_id):
            return Receipt(toast=WORDS[pressed.sender.locale].private)
        effect = buttons.press(connection, pressed)
        if effect.said:
            return self._queue(connection, update_id, effect.said)
        inbox.add_handled(connection, update_id)
        return Receipt(toast=effect.toast)


def asks_to_join(said: Said) -> bool:
    command = commands.parse(said.text or "")
    return not said.in_group and command is not None and command.name == "start"
