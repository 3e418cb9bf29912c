"""The conversation in a terminal, or between two pipes."""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress

from rich.console import Console

from bot.conversation.messages import FrontEnd, Message, Response
from bot.conversation.turn import take_turn
from bot.conversation.words import WORDS
from bot.store.conversations import Place
from bot.store.people import Sender
from engine.dialogue import Answerer, language_of
from kb.database import Database

logger = logging.getLogger(__name__)


def converse(database: Database, answerer: Answerer) -> None:
    """Until the input ends. Standard output gets the replies and nothing else."""
    with asyncio.Runner() as runner:

        def respond(text: str) -> Response:
            message = Message(Place("terminal"), Sender("terminal"), text)
            try:
                return runner.run(take_turn(database, answerer, message, FrontEnd(waiting=_spinner)))
            except Exception:
                logger.exception("Couldn't answer.")
                return Response(WORDS[language_of(text)].apology)

        print(respond("/start").text, file=sys.stderr)
        numbered: dict[str, str] = {}
        for line in _lines():
            response = respond(numbered.get(line, line))
            print(response.text, flush=True)
            if turn := response.turn:
                numbered = {}
                for number, choice in enumerate(turn.reply.choices, start=1):
                    numbered[str(number)] = choice.message
                    print(f"  {number}. {choice.label}", flush=True)
                if numbered:
                    print(WORDS[turn.language].choose_by_number, file=sys.stderr)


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
