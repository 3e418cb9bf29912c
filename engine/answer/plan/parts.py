"""What a reply will say, settled before any of it is worded."""

from dataclasses import dataclass, field
from typing import Any

from engine.answer.language.grammar import flag
from engine.answer.language.meaning import Meaning
from engine.dialogue import Choice, Evidence, Outcome, Reference


@dataclass(frozen=True)
class Statement:
    """Facts of one property, in the user's language. One side is the entity asked about; the other may be a list."""

    subjects: tuple[str, ...]
    property: str
    values: tuple[str, ...]
    meaning: Meaning
    backwards: bool
    plain_question: str
    links: bool  # the values are entities, so the statement could be turned round
    kinds: frozenset[str]  # roots of what its entities are: "film", "city"
    evidence: tuple[Evidence, ...]
    deeds: frozenset[str] = frozenset()  # roots of verbs that state the property of these entities, but not of all

    def flag(self) -> bool | None:
        return flag(self.values[0]) if len(self.values) == 1 and not self.links else None


@dataclass(frozen=True)
class Quote:
    """Sentences of an abstract, or a description."""

    subject: str
    text: str
    is_description: bool
    may_be_past: bool  # or else "was" would tell of a death that the knowledge does not
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Listing:
    """Several entities' facts, set out by code. No sentence would read better."""

    text: str
    evidence: tuple[Evidence, ...]


Part = Statement | Quote | Listing | str


@dataclass
class Plan:
    outcome: Outcome
    parts: list[Part]
    about: list[int] = field(default_factory=list)  # the subject first
    references: list[Reference] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    question: str = ""  # as it is put to the model
    trace: dict[str, Any] = field(default_factory=dict)
