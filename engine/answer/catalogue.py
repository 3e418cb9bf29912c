"""The small sources, indexed in memory by what the database can't look up: values, first names, the sense of notes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.answer.language.grammar import content, root
from engine.answer.language.meaning import roots
from engine.encoder import Encoder, Vectors
from kb.groups import file_title
from kb.lookup import Knowledge
from kb.model import Fact, Match, Passage
from kb.records import Kind
from kb.schema import CORRECTIONS, Naming
from kb.text import folded_words, headings

MAX_VALUE_WORDS = 12
MAX_KIND_WORDS = 4
MAX_SECTIONS = 1000
_FIRST_NAME = re.compile(r"([^\W\da-z][^\W\d]{2,})(?: \w[^\s\d]*){1,3}")
_LIST_ITEMS = re.compile(r", |[;；、，]")


class Section(NamedTuple):
    passage: Passage
    heading: str  # the nearest above it, or the note's title
    roots: frozenset[str]  # of that


class Member(NamedTuple):
    kind: str  # its short description, such as a table's heading gives, or the name of its file
    source: str


class Catalogue:
    def __init__(self, knowledge: Knowledge, encoder: Encoder) -> None:
        self._encoder = encoder
        self.sections = _sections(knowledge)
        facts = knowledge.facts_in_small_sources()
        entities = knowledge.entities({end for f in facts for end in (f.subject_id, f.value_id) if end is not None})
        self.by_property: defaultdict[int, list[Fact]] = defaultdict(list)
        by_value: defaultdict[int | tuple[Kind, str], list[Fact]] = defaultdict(list)
        for fact in sorted(facts, key=lambda fact: -entities[fact.subject_id].weight):
            self.by_property[fact.property_id].append(fact)
            by_value[fact.value_id or (fact.kind, fact.text or "")].append(fact)
        self._by_words: defaultdict[tuple[str, ...], list[Fact]] = defaultdict(list)
        for value, having in by_value.items():
            names = entities[value].names if isinstance(value, int) else _spellings(*value)
            spelt = (folded_words(name) for name in names)
            for key in {_key(words) for words in spelt if content(words) and len(words) <= MAX_VALUE_WORDS}:
                self._by_words[key] += having
        self.first_names: defaultdict[str, list[Match]] = defaultdict(list)
        by_kind: defaultdict[Member, list[int]] = defaultdict(list)
        corrections_first = sorted(facts, key=lambda fact: fact.source != CORRECTIONS)
        for subject, source in {fact.subject_id: fact.source for fact in corrections_first}.items():
            entity = entities[subject]
            if name := _FIRST_NAME.fullmatch(entity.label("en")):
                self.first_names[folded_words(name[1])[0]].append(Match(subject, Naming.ALIAS, entity.weight))
            for kind in entity.descriptions.values() or [file_title(source)]:
                by_kind[Member(kind, source)].append(subject)
        self._by_kind: defaultdict[tuple[str, ...], dict[int, Member]] = defaultdict(dict)
        for member, subjects in by_kind.items():
            if len(subjects) > 1 and content(words := folded_words(member.kind)) and len(words) <= MAX_KIND_WORDS:
                self._by_kind[_key(words)] |= dict.fromkeys(subjects, member)

    def of_kind(self, words: Sequence[str]) -> dict[int, Member]:
        """Those that these folded words are the name for, in the singular or the plural."""
        return self._by_kind.get(_key(words), {})

    def with_value(self, words: Sequence[str]) -> list[Fact]:
        """The facts whose value these folded words name, in the singular or the plural, or as "African" does."""
        forms = ([*words[:-1], words[-1].removesuffix(ending)] for ending in ("", "es", "n", "an"))
        return next(filter(None, (self._by_words.get(_key(form)) for form in forms)), [])

    def closest_section(self, question: str, entity: int | None) -> tuple[float, Section] | None:
        """With its cosine, among that entity's or among all."""
        rows = [row for row, section in enumerate(self.sections) if entity in (None, section.passage.entity_id)]
        if not rows:
            return None
        closeness = np.einsum("ij,j->i", self._vectors[rows], self._encoder.encode([question])[0])
        return float(closeness.max()), self.sections[rows[closeness.argmax()]]

    @cached_property
    def _vectors(self) -> Vectors:
        texts = [(s.passage.text, s.heading) for s in self.sections]
        return self._encoder.encode_cached(
            [text if heading in text else f"{heading}: {text}" for text, heading in texts]
        )


def _sections(knowledge: Knowledge) -> list[Section]:
    passages = knowledge.notes_in_small_sources(MAX_SECTIONS)
    entities = knowledge.entities({passage.entity_id for passage in passages})
    titles = [
        headings(p.text).removesuffix(": ").rpartition(": ")[2] or entities[p.entity_id].label("en") for p in passages
    ]
    return [Section(passage, title, roots([title])) for passage, title in zip(passages, titles, strict=True)]


def _key(words: Sequence[str]) -> tuple[str, ...]:
    """A past tense stays apart: "painted" does not name the value "painting"."""
    return tuple(word if word.endswith("ed") else root(word) for word in words)


def _spellings(kind: Kind, text: str) -> Iterator[str]:
    """A date goes by its year, and a list by each of its items."""
    yield text.partition("-")[0] if kind is Kind.DATE else text
    if kind is Kind.TEXT:
        yield from _LIST_ITEMS.split(text)
