"""A question, the dialogue before it, and what would be a right answer."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, JsonValue, field_validator

from engine.dialogue import MAX_HISTORY, MAX_QUESTION_CHARS, Exchange, Question, exchanges, language_of
from engine.evaluation.files import read_lines
from kb.errors import UserError


class Asked(BaseModel, frozen=True):
    id: JsonValue = None
    history: list[str] = []
    text: str

    @field_validator("history")
    @classmethod
    def _in_pairs(cls, history: list[str]) -> list[str]:
        if len(history) % 2:
            raise ValueError("must alternate user and bot, and end with the bot")
        return history


class Case(Asked, frozen=True):
    answers: list[str] | None = None  # empty where the knowledge lacks the fact, and None where nobody has said
    facts: list[tuple[str, str, str]] = []
    reference: str | None = None  # a person's reply
    about: list[tuple[int, ...]] = []  # `Exchange.about` of each earlier exchange, for a logged turn

    def question(self) -> Question:
        """All that the engine may see."""
        history: Sequence[Exchange] = exchanges(self.history)
        if len(self.about) == len(history):
            history = [turn.model_copy(update={"about": ids}) for turn, ids in zip(history, self.about, strict=True)]
        text = self.text.strip()[:MAX_QUESTION_CHARS]
        return Question(text=text, history=tuple(history[-MAX_HISTORY:]), language=language_of(text))


def read_cases(path: Path) -> list[Case]:
    """All of them, so that a bad line is reported before any model is loaded."""
    cases = [case for _, case in read_lines(path, Case)]
    if not cases:
        raise UserError(f"{path} holds no cases.")
    return cases
