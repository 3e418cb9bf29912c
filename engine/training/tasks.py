"""What a question generator is given and what it writes, as in section 5.1 of the quiz paper."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from anyascii import anyascii
from pydantic import BaseModel

from kb.text import name_key

Context = Literal["hybrid", "questions-answers", "questions", "triples", "none"]

_INVERSE = "inv. "
_OUTPUT = re.compile(r"(?:triple:)?(?P<triple>.*?)(?:\bquestion:(?P<question>.*))?", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Triple:
    """In labels, and read towards its answer."""

    subject: str
    property: str
    value: str
    backwards: bool = False
    ids: tuple[int, int, int | None] = field(default=(0, 0, None), compare=False)

    def __str__(self) -> str:
        return f"{self.subject} | {_INVERSE * self.backwards}{self.property} | {self.value}"

    def key(self) -> tuple[str, ...]:
        return triple_key(str(self))


class Asked(NamedTuple):
    triple: Triple
    question: str


class Task(NamedTuple):
    root: str
    category: str
    graph: Sequence[Triple]
    history: Sequence[Asked]


class Output(NamedTuple):
    triple: str  # as it was written; empty from a model that writes the question alone
    question: str


class Setup(BaseModel, frozen=True):
    context: Context = "hybrid"
    graph: bool = True
    question_only: bool = False

    def source(self, task: Task) -> str:
        """The paper's order, with markers that T5 has tokens for. Where it is too long, the dialogue is cut first."""
        graph = f" size: {len(task.graph)} graph: {' ; '.join(map(str, task.graph))}" if self.graph else ""
        dialogue = " ".join(self.turn(asked) for asked in task.history)
        return f"root: {task.root} category: {task.category}{graph} dialogue: {dialogue}".strip()

    def turn(self, asked: Asked) -> str:
        triple, question = f"triple: {asked.triple}", f"question: {asked.question}"
        answer = f"answer: {asked.triple.value}"
        shown = {
            "hybrid": [triple, question, answer],
            "questions-answers": [question, answer],
            "questions": [question],
            "triples": [triple],
            "none": [],
        }
        return " ".join(shown[self.context])

    def opening(self, triple: Triple) -> str:
        """What is written before the question."""
        return "question:" if self.question_only else f"triple: {triple} question:"

    def target(self, asked: Asked) -> str:
        return f"{self.opening(asked.triple)} {asked.question}"


class Writer(Protocol):
    setup: Setup

    def write(self, task: Task, allowed: Sequence[Triple] = (), most: int = 1) -> list[Output]:
        """The best first. If any triples are `allowed`, it can write no other."""


def next_tokens(openings: Sequence[list[int]], written: list[int]) -> list[int]:
    """Those that keep to one of the openings. None are left once an opening is complete."""
    begun = (opening for opening in openings if opening[: len(written)] == written)
    return sorted({opening[len(written)] for opening in begun if len(opening) > len(written)})


def read_output(text: str) -> Output:
    parts = _OUTPUT.fullmatch(text.strip())
    assert parts
    return Output(parts["triple"].strip(), (parts["question"] or "").strip())


def triple_key(text: str) -> tuple[str, ...]:
    """The same whatever the case, accents and spacing."""
    return tuple(map(name_key, anyascii(text).split("|")))
