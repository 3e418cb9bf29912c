"""What goes into the engine and what comes out. All of it is plain data, and importing it loads no model."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol

from pydantic import BaseModel

from kb.text import HAN, words

if TYPE_CHECKING:
    from engine.quiz.messages import Posed, QuizRequest

Language = Literal["en", "zh"]
Outcome = Literal["answered", "declined", "clarify", "chat"]

MAX_QUESTION_CHARS = 4096
MAX_HISTORY = 20  # exchanges


class Exchange(BaseModel, frozen=True):
    question: str
    reply: str
    about: tuple[int, ...] = ()  # `Reply.about` of that turn, where it is known


class Question(BaseModel, frozen=True):
    text: str
    history: tuple[Exchange, ...] = ()
    language: Language = "en"
    decoding: str | None = None  # in place of the engine's own


class Evidence(BaseModel, frozen=True):
    """A fact as it is stored, or a sentence of an abstract."""

    subject: str
    property: str
    value: str
    subject_id: str
    value_id: str | None
    source: str


class Reference(BaseModel, frozen=True):
    """Whom a word that is no name was taken to mean. `word` is empty where the question left its subject out."""

    word: str
    entity: str


class Choice(BaseModel, frozen=True):
    """One reading of an ambiguous question: a button's label, and the message that pressing it sends."""

    label: str
    message: str


class Reply(BaseModel, frozen=True):
    text: str
    outcome: Outcome
    wording: Literal["model", "fallback"] = "fallback"
    facts: tuple[Evidence, ...] = ()
    references: tuple[Reference, ...] = ()
    choices: tuple[Choice, ...] = ()
    about: tuple[int, ...] = ()
    changed_tokens: int = 0
    seconds: float = 0.0
    trace: dict[str, Any] = {}


class Answerer(Protocol):
    async def answer(self, question: Question, on_text: Callable[[str], None] | None = None) -> Reply:
        """`on_text` gets the checked sentences so far, on the event loop, while more are to come."""

    async def pose(self, request: QuizRequest) -> Posed:
        """The next question of a quiz."""


def exchanges(turns: Sequence[str]) -> tuple[Exchange, ...]:
    """From the user's and the bot's words in turn."""
    return tuple(
        Exchange(question=question, reply=reply) for question, reply in zip(turns[::2], turns[1::2], strict=True)
    )


def language_of(text: str, default: Language = "en") -> Language:
    """The language that a message is written in. A name in the other script does not change it."""
    found = [word.folded for word in words(text)]
    han = sum(bool(HAN.match(word)) for word in found)
    if han and not ({"what", "who", "where", "when", "which", "how", "is", "was", "about", "does", "did"} & {*found}):
        return "zh"
    latin = sum(word.isascii() and word.isalpha() for word in found)
    if han:
        return "zh" if any(mark in text for mark in "吗嗎呢哪谁誰什") else "en"
    return "en" if latin else default
