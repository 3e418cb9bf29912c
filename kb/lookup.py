"""Reads knowledge. No query for an entity costs more on a larger knowledge base, or on a hub such as "human"."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, Table, bindparam, func, select

from kb import schema
from kb.database import Database
from kb.model import Entity, Fact, Match, Passage, Relation
from kb.records import WIKIDATA, Kind, entity_id
from kb.schema import CORRECTIONS, Naming, SourceState
from kb.text import name_key

MAX_NAMESAKES = 30
MAX_POSTINGS = 2000  # a term that is in more passages tells little
MAX_SCANNED_FACTS = 100_000
_KEYS_PER_QUERY = 5000


def _live(table: Table, key: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    """The live rows for a list of keys, in the order that they were imported."""
    in_sources = table.c.source_id.in_(bindparam("sources", expanding=True))
    return select(table).where(in_sources, key.in_(bindparam("keys", expanding=True))).order_by(*table.primary_key)


_ENTITIES = _live(schema.entities, schema.entities.c.id)
_NAMES = _live(schema.names, schema.names.c.entity_id)
_NAMED = _NAMES.with_only_columns(schema.names.c.entity_id).order_by(None).distinct()
_ABSTRACTS = _live(schema.abstracts, schema.abstracts.c.entity_id)
_DESCRIPTIONS = _ABSTRACTS.where(schema.abstracts.c.is_description)
_PASSAGES = _ABSTRACTS.where(~schema.abstracts.c.is_description)
_FACTS = _live(schema.facts, schema.facts.c.subject_id)
_FACTS_WITH = _FACTS.where(schema.facts.c.property_id.in_(bindparam("properties", expanding=True)))
_BACKLINKS = _live(schema.backlinks, schema.backlinks.c.value_id).where(schema.backlinks.c.rank <= bindparam("most"))
_NAME_KEYS = _live(schema.name_keys, schema.name_keys.c.key)
_POSTINGS = _live(schema.postings, schema.postings.c.term).limit(MAX_POSTINGS)
_MERGED = _live(schema.merged, schema.merged.c.id)
_HIDDEN = select(schema.corrections).where(
    schema.corrections.c.hides, schema.corrections.c.subject_id.in_(bindparam("keys", expanding=True))
)


_Hidden = set[tuple[int, int, int | str | None]]  # subject, property, and one value or None for all


def _is_hidden(fact: Fact, hidden: _Hidden) -> bool:
    values = (None, fact.value_id or fact.text)
    return fact.source != CORRECTIONS and any((fact.subject_id, fact.property_id, value) in hidden for value in values)


class Knowledge:
    """One consistent view of the live sources."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        live = select(schema.sources.c.id, schema.sources.c.name).where(schema.sources.c.state == SourceState.LIVE)
        self._sources: dict[int, str] = {row.id: row.name for row in connection.execute(live)}
        self._corrections = next((source for source, name in self._sources.items() if name == CORRECTIONS), None)
        self._entities: dict[int, Entity] = {}

    @property
    def version(self) -> frozenset[int]:
        """Changes whenever the knowledge does."""
        return frozenset(self._sources)

    def named(self, keys: Collection[str]) -> dict[str, list[Match]]:
        """For each name key that is known, its entities: the surest naming first, and then the weightiest."""
        found: defaultdict[str, dict[int, Match]] = defaultdict(dict)
        for _, key, entity, naming, weight in self._rows(_NAME_KEYS, keys):
            if other := found[key].get(entity):
                naming, weight = min(naming, other.naming), weight + other.weight
            found[key][entity] = Match(entity, Naming(naming), weight)
        return {
            key: sorted(matches.values(), key=lambda m: (m.naming is Naming.PART, -m.weight))[:MAX_NAMESAKES]
            for key, matches in found.items()
        }

    def find(self, name: str) -> list[Entity]:
        """By its source's own id first, and then by any of its names."""
        key = WIKIDATA + name.upper() if re.fullmatch(r"[PQpq]\d+", name) else name
        ids = [entity_id(either, source) for either in (name, key) for source in self._sources.values()]
        by_id = self.entities([*ids, *(row.entity_id for row in self._rows(_MERGED, ids))])
        matches = self.named([name_key(name)]).get(name_key(name), [])
        whole = [match for match in matches if match.naming is not Naming.PART]
        by_name = self.entities([match.entity_id for match in (whole if whole or by_id else matches)])
        return list((by_id | by_name).values())

    def starting_with(self, name: str, most: int) -> list[int]:
        """Entities with a name that begins so, the weightiest first."""
        table, start = schema.name_keys, name_key(name)
        query = select(table).where(table.c.key >= start).order_by(table.c.key).limit(MAX_POSTINGS)
        weights: Counter[int] = Counter()
        for source in self._sources if start else ():
            rows = self.connection.execute(query.where(table.c.source_id == source))
            weights.update({row.entity_id: row.weight for row in rows if row.key.startswith(start)})
        return [entity for entity, _ in weights.most_common(most)]

    def entities(self, ids: Collection[int]) -> dict[int, Entity]:
        known = self._entities
        if missing := {entity for entity in ids if entity not in known}:
            for _, entity, key, weight in self._imported_first(_ENTITIES, missing):
                known.setdefault(entity, Entity(entity, key)).weight += weight
            for entity, text, language, is_label in self.names(missing):
                known[entity].names.append(text)
                if is_label:
                    known[entity].labels.setdefault(language, text)
            for _, entity, _, text, language, _ in self._rows(_DESCRIPTIONS, missing):
                known[entity].descriptions.setdefault(language, text)
        return {entity: known[entity] for entity in ids if entity in known}

    def entity(self, entity: int) -> Entity:
        return self.entities([entity])[entity]

    def names(self, ids: Collection[int]) -> list[tuple[int, str, str, bool]]:
        """Entity, text, language, and whether it is a label."""
        return [(row.entity_id, row.text, row.language, row.is_label) for row in self._imported_first(_NAMES, ids)]

    def properties(self) -> dict[int, int]:
        """How often each is used."""
        table = schema.properties
        query = select(table.c.id, func.sum(table.c.uses)).where(table.c.source_id.in_(self._sources))
        uses = {prop: int(uses) for prop, uses in self.connection.execute(query.group_by(table.c.id))}
        nameless = self._nameless(uses)
        return {prop: count for prop, count in uses.items() if prop not in nameless}

    def facts(
        self, subjects: Collection[int], properties: Collection[int] | None = None, *, waiting: bool = False
    ) -> list[Fact]:
        """Each once, however many sources state it. `waiting` adds those with a part that no source has named yet."""
        rows = list(
            self._rows(_FACTS, subjects)
            if properties is None
            else self._rows(_FACTS_WITH, subjects, properties=list(properties))
        )
        unsure = (part for row in rows if not (waiting or row[-1]) for part in (row.property_id, row.value_id))
        nameless, hidden = self._nameless(unsure), self._hidden(subjects)
        found: dict[tuple[Any, ...], Fact] = {}
        for source, subject, _, prop, kind, value, text, qualifier, _ in rows:
            fact = Fact(subject, prop, Kind(kind), value, text, qualifier, self._sources[source])
            if prop not in nameless and value not in nameless and not (hidden and _is_hidden(fact, hidden)):
                found.setdefault(fact[:-1], fact)
        return list(found.values())

    def facts_in_small_sources(self, prop: int | None = None) -> list[Fact]:
        """All, or those with one property. No index serves that, so only as many sources as can be scanned at once."""
        table = schema.facts
        subjects = select(table.c.subject_id).where(table.c.source_id.in_(self._small_sources())).distinct()
        if prop is None:
            return self.facts(set(self.connection.scalars(subjects)))
        return self.facts(set(self.connection.scalars(subjects.where(table.c.property_id == prop))), [prop])

    def notes_in_small_sources(self, most: int) -> list[Passage]:
        """The passages that stand under a heading, or are all that is known of their entity."""
        table, facts = schema.abstracts, schema.facts
        own = select(facts).where(facts.c.source_id == table.c.source_id, facts.c.subject_id == table.c.entity_id)
        query = select(table).where(table.c.source_id.in_(self._small_sources()), ~table.c.is_description)
        query = query.where(table.c.text.contains(": ") | ~own.exists()).order_by(*table.primary_key).limit(most)
        return [*map(self._passage, self.connection.execute(query))]

    def _small_sources(self) -> list[int]:
        sources = schema.sources
        so_far = func.sum(sources.c.facts).over(order_by=(sources.c.facts, sources.c.id))
        sizes = self.connection.execute(select(sources.c.id, so_far).where(sources.c.id.in_(self._sources)))
        return [source for source, total in sizes if total <= MAX_SCANNED_FACTS]

    def relations(self, ids: Collection[int], most_backwards: int) -> list[Relation]:
        found: dict[tuple[int, int, bool], Relation] = {}

        def add(entity: int, fact: Fact, backwards: bool, total: int) -> None:
            key = (entity, fact.property_id, backwards)
            relation = found.get(key) or found.setdefault(key, Relation(*key))
            if not backwards or fact.subject_id not in relation.far_ends():
                relation.facts.append(fact)
            relation.total = max(relation.total, total, len(relation.facts))

        for fact in self.facts(ids):
            add(fact.subject_id, fact, False, 0)
        rows = list(self._rows(_BACKLINKS, ids, most=most_backwards))
        nameless = self._nameless(part for row in rows if not row[-1] for part in (row.property_id, row.subject_id))
        hidden = self._hidden(row.subject_id for row in rows)
        left_out: Counter[tuple[int, int, int]] = Counter()
        kept = []
        for source, value, _, prop, subject, total, _ in rows:
            fact = Fact(subject, prop, Kind.ENTITY, value, None, "", self._sources[source])
            if prop in nameless or subject in nameless or (hidden and _is_hidden(fact, hidden)):
                left_out[source, value, prop] += 1
            else:
                kept.append((source, value, fact, total))
        for source, value, fact, total in kept:
            add(value, fact, True, total - left_out.get((source, value, fact.property_id), 0))
        return list(found.values())

    def passages(self, ids: Collection[int], *, descriptions: bool = False) -> list[Passage]:
        return [*map(self._passage, self._rows(_DESCRIPTIONS if descriptions else _PASSAGES, ids))]

    def _passage(self, row: Row[*tuple[Any, ...]]) -> Passage:
        return Passage(row.entity_id, row.text, row.language, self._sources[row.source_id])

    def search(self, terms: Collection[str], most: int) -> list[int]:
        """The entities whose abstracts hold the most of these terms, the rarer ones counting more."""
        scores: Counter[int] = Counter()
        for term in dict.fromkeys(terms):
            rows = list(self._rows(_POSTINGS, [term]))
            if len(rows) < MAX_POSTINGS:
                for entity in {row.entity_id for row in rows}:
                    scores[entity] += round(100 * math.log(MAX_POSTINGS / len(rows)))
        return [entity for entity, _ in scores.most_common(most)]

    def _nameless(self, ids: Iterable[int | None]) -> set[int]:
        wanted = {entity for entity in ids if entity is not None}
        return wanted - {row.entity_id for row in self._rows(_NAMED, wanted)}

    def _hidden(self, subjects: Iterable[int]) -> _Hidden:
        rows = self._rows(_HIDDEN, set(subjects)) if self._corrections else ()
        return {(row.subject_id, row.property_id, row.value_id or row.text) for row in rows}

    def _imported_first(self, query: Select[*tuple[Any, ...]], ids: Collection[int]) -> list[Row[*tuple[Any, ...]]]:
        """Corrections keep a copy of each name that they use, which must not outlast a renaming."""
        return sorted(self._rows(query, ids), key=lambda row: row[0] == self._corrections)

    def _rows(
        self, query: Select[*tuple[Any, ...]], keys: Collection[Any], **parameters: Any
    ) -> Iterator[Row[*tuple[Any, ...]]]:
        listed = list(keys)
        for start in range(0, len(listed), _KEYS_PER_QUERY):
            bound = {"sources": list(self._sources), "keys": listed[start : start + _KEYS_PER_QUERY], **parameters}
            yield from self.connection.execute(query, bound).all()


@contextmanager
def reading(database: Database) -> Iterator[Knowledge]:
    with database.read() as connection:
        yield Knowledge(connection)
