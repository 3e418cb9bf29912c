"""The conversation in a terminal, or between two pipes."""

import logging
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from rich.console import Console

from bot.conversation.commands import HANDLERS
from bot.conversation.messages import Document, FrontEnd, Message, Response
from bot.conversation.turn import take_turn
from bot.conversation.words import WORDS
from bot.store.conversations import Place
from bot.store.people import Sender
from engine.dialogue import Answerer, language_of
from kb.database import Database

logger = logging.getLogger(__name__)

_ONLY_IN_TELEGRAM = ("start", "cancel", "invite", "leaderboard", "remind")


def converse(database: Database, answerer: Answerer) -> None:
    """Until the input ends. Standard output gets the replies and nothing else."""
    front_end = FrontEnd(menu=tuple(name for name in HANDLERS if name not in _ONLY_IN_TELEGRAM), waiting=_spinner)
    # The event loop has a thread of its own, so that it prepares a quiz's next question while this one waits for input.
    with start_blocking_portal() as portal:

        def respond(text: str) -> Response:
            message = Message(Place("terminal"), Sender("terminal"), text)
            try:
                return portal.call(take_turn, database, answerer, message, front_end)
            except Exception:
                logger.exception("Couldn't answer.")
                return Response(WORDS[language_of(text)].apology)

        print(respond("/start").text, file=sys.stderr)
        offered: dict[str, str] = {}
        for line in _lines():
            offered = _show(respond(offered.get(line, line)), offered)


def _show(response: Response, offered: dict[str, str]) -> dict[str, str]:
    """Returns what can now be chosen, by what is typed for it. A remark, such as a hint, leaves that as it was."""
    if response.text:
        print(response.text, flush=True)
    if response.document:
        _save(response.document)
    if response.then:
        return _show(response.then, {})
    # A typed answer may itself be a number, so a question's buttons are left to their commands.
    choices = response.turn.reply.choices if response.turn else () if response.wants_reply else response.buttons
    choices = response.poll.options if response.poll else choices
    # Among the choices 3, 1 and 8, a typed 1 could be either of two.
    lettered = any(choice.label.isdecimal() and int(choice.label) <= len(choices) for choice in choices)
    marked = {chr(ord("a") + at) if lettered else str(at + 1): choice for at, choice in enumerate(choices)}
    for mark, choice in marked.items():
        print(f"  {mark}. {choice.label}", flush=True)
    if not choices:
        return {} if response.turn or response.wants_reply else offered
    if not lettered:
        print(WORDS[language_of(response.text)].choose_by_number, file=sys.stderr)
    by_mark = {mark: choice.message for mark, choice in marked.items()}
    return by_mark | ({choice.label: choice.message for choice in choices} if response.poll else {})


def _save(document: Document) -> None:
    """In the working folder, and never over another file."""
    name = Path(document.name)
    paths = (Path(f"{name.stem}{f'-{number}' if number > 1 else ''}{name.suffix}") for number in count(1))
    path = next(path for path in paths if not path.exists())
    try:
        path.touch(mode=0o600, exist_ok=False)
        path.write_bytes(document.content)
    except OSError as error:
        print(f"Can't save {path}: {error.strerror}.", file=sys.stderr)
    else:
        print(path.resolve(), flush=True)


def _lines() -> Iterator[str]:
    interactive = sys.stdin.isatty()
    if interactive:
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` line editing and history)
    with suppress(EOFError):
        while True:
            if line := input("\n> " if interactive else "").strip():
                yield line


@asynccontextmanager
async def _spinner() -> AsyncIterator[None]:
    with Console(stderr=True, quiet=not sys.stderr.isatty()).status(""):
        yield
