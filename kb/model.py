"""Knowledge as it is read back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from kb.records import Kind
from kb.schema import Naming
from kb.values import with_unit


def _in_language(by_language: dict[str, str], language: str) -> str:
    return next((by_language[tag] for tag in (language, "", "en", *by_language) if tag in by_language), "")


@dataclass
class Entity:
    id: int
    key: str
    weight: int = 0
    labels: dict[str, str] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)  # labels and aliases, in every language
    descriptions: dict[str, str] = field(default_factory=dict)

    def label(self, language: str) -> str:
        return _in_language(self.labels, language)

    def description(self, language: str) -> str:
        return _in_language(self.descriptions, language)


class Fact(NamedTuple):
    subject_id: int
    property_id: int
    kind: Kind
    value_id: int | None
    text: str | None
    qualifier: str
    source: str

    @property
    def written(self) -> str:
        return with_unit(self.text, self.kind, self.qualifier)


class Passage(NamedTuple):
    entity_id: int
    text: str
    language: str
    source: str


class Match(NamedTuple):
    entity_id: int
    naming: Naming
    weight: int


@dataclass
class Relation:
    """An entity's facts with one property, in one direction. Read backwards, `facts` may hold fewer than `total`."""

    entity_id: int
    property_id: int
    backwards: bool
    facts: list[Fact] = field(default_factory=list)
    total: int = 0

    def far_ends(self) -> list[int]:
        ends = (fact.subject_id if self.backwards else fact.value_id for fact in self.facts)
        return [end for end in ends if end is not None]
