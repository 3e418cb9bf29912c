"""What the bot keeps of an update. The rest, such as the message that was replied to, is never stored."""

from pydantic import TypeAdapter
from pydantic.dataclasses import dataclass

from bot.store.conversations import Place
from bot.store.people import Sender


def address(telegram_id: int) -> str:
    """A person's or a chat's name in the store."""
    return f"telegram:{telegram_id}"


def telegram_id(name: str) -> int | None:
    front_end, _, number = name.partition(":")
    return int(number) if front_end == "telegram" else None


@dataclass(frozen=True)
class Voice:
    file_id: str
    seconds: float
    size: int  # in bytes


@dataclass(frozen=True)
class Said:
    chat_id: int
    topic: int
    sender: Sender
    text: str | None
    reply_to: int | None = None  # the message that the response should quote
    fingerprint: str | None = None
    may_repeat: bool = False  # an edit, or one photo of an album: dropped if its fingerprint is known
    injected: bool = False  # by a job, so its sender needs no admission
    voice: Voice | None = None

    @property
    def place(self) -> Place:
        return Place(address(self.chat_id), self.topic)

    @property
    def lane(self) -> str:
        return f"{self.chat_id}/{self.topic}"

    @property
    def in_group(self) -> bool:
        return self.chat_id < 0


@dataclass(frozen=True)
class Pressed:
    query_id: str
    chat_id: int
    message_id: int
    sender: Sender
    data: str

    @property
    def offers_a_message(self) -> bool:
        """Such a press is judged as its message would be."""
        return self.data.startswith("say")


@dataclass(frozen=True)
class Typed:
    """An inline query. It is answered at once or never, so it is not stored."""

    query_id: str
    sender: Sender
    text: str


@dataclass(frozen=True)
class Joined:
    """The bot was added to a group, which Telegram announces twice."""

    chat_id: int
    sender: Sender
    fingerprint: str


@dataclass(frozen=True)
class Voted:
    poll_id: str
    sender: Sender
    option: int


@dataclass(frozen=True)
class Upgraded:
    """A group became a supergroup, which has another id."""

    old_chat_id: int
    new_chat_id: int


Event = Said | Pressed | Voted | Joined | Upgraded

PAYLOAD = TypeAdapter(Said)
