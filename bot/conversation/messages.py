"""What a front end hands to a turn, and what it gets back."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass

from sqlalchemy import Connection

from bot.store.conversations import Place, Turn
from bot.store.people import Sender


@dataclass(frozen=True)
class Message:
    place: Place
    sender: Sender
    text: str | None  # None for a sticker, a photo and the like
    in_group: bool = False
    admitted: bool = True


@dataclass(frozen=True)
class Response:
    text: str
    turn: Turn | None = None  # where the engine was asked


@dataclass(frozen=True)
class FrontEnd:
    """The ways in which front ends differ."""

    # The commands that /help lists.
    menu: tuple[str, ...] = ("why", "new", "help")
    # Turns an invitation's code into a link. Without it, invitations are neither made nor taken.
    invitation_link: Callable[[str], str] | None = None
    # Held while the engine works.
    waiting: Callable[[], AbstractAsyncContextManager[object]] = nullcontext
    # Runs inside the turn's transaction: what it writes is committed with the turn, or not at all.
    deliver: Callable[[Connection, Response], None] | None = None
