"""How a job, the console or another process reaches a Telegram chat. A running bot notices within a second."""

from sqlalchemy import Connection, select

from bot.conversation.messages import Response
from bot.store import inbox
from bot.store.conversations import Place
from bot.store.outbox import Outgoing
from bot.store.people import Sender
from bot.store.schema import outbox
from bot.telegram.events import PAYLOAD, Said, telegram_id
from bot.telegram.rendering import enqueue


def post(connection: Connection, place: Place, response: Response) -> None:
    """Sends something unasked. It does nothing for a place that is not Telegram's."""
    if (chat_id := telegram_id(place.chat)) is not None:
        enqueue(connection, Outgoing(chat_id, place.topic), response)


def unsent(connection: Connection, place: Place) -> list[str]:
    """The texts that wait for their turn at the chat's pace, or for Telegram to be reachable."""
    return list(connection.scalars(select(outbox.c.text).where(outbox.c.chat_id == telegram_id(place.chat))))


def inject(connection: Connection, place: Place, sender: Sender, text: str) -> None:
    """Queues a message as if it had been said there. It does nothing for a place that is not Telegram's."""
    if (chat_id := telegram_id(place.chat)) is not None:
        said = Said(chat_id, place.topic, sender, text, injected=True)
        inbox.add(connection, None, lane=said.lane, payload=PAYLOAD.dump_python(said))
