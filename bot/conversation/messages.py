"""What a front end hands to a turn, and what it gets back."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass

from sqlalchemy import Connection

from bot.store.conversations import Place, Turn
from bot.store.people import Sender
from engine.dialogue import Choice


@dataclass(frozen=True)
class Message:
    place: Place
    sender: Sender
    text: str | None  # None for a sticker, a photo and the like
    in_group: bool = False
    admitted: bool = True


@dataclass(frozen=True)
class Poll:
    """A question with choices. Picking one sends its message, as the person who picked it."""

    options: tuple[Choice, ...]
    correct: int
    seconds: int | None = None  # for which it is open


@dataclass(frozen=True)
class Document:
    name: str
    content: bytes


@dataclass(frozen=True)
class Response:
    text: str  # nothing is said if it is empty
    turn: Turn | None = None  # where the engine was asked
    buttons: tuple[Choice, ...] = ()  # pressing one sends its message, as the person who pressed it
    poll: Poll | None = None  # the text is its question
    document: Document | None = None  # the text is its caption
    wants_reply: bool = False  # in a group, opens a reply to this message; it can have no buttons there
    then: Response | None = None  # a further message


@dataclass(frozen=True)
class FrontEnd:
    """The ways in which front ends differ."""

    # The commands that /help lists.
    menu: tuple[str, ...] = ("why", "new", "help")
    # Turns an invitation's code into a link. Without it, invitations are neither made nor taken.
    invitation_link: Callable[[str], str] | None = None
    # Held while the engine works.
    waiting: Callable[[], AbstractAsyncContextManager[object]] = nullcontext
    # Gets the checked sentences of a long reply, while more are to come.
    on_text: Callable[[str], None] | None = None
    # Runs inside the turn's transaction: what it writes is committed with the turn, or not at all.
    deliver: Callable[[Connection, Response], None] | None = None
