"""Sorts and indexes an import in a scratch database, so that memory stays flat and the real one is only appended to."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from sqlalchemy import Table

from kb import schema
from kb.naming import keys_of, label_from_key
from kb.records import Abstract, Kind, Name, Record, Statement, entity_id
from kb.text import terms

BATCH_ROWS = 20_000

_SCRATCH = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -64000;
CREATE TABLE entity (id, key);
CREATE TABLE name (entity_id, text, language, is_label);
CREATE TABLE name_key (key, entity_id, naming);
CREATE TABLE abstract (entity_id, position, text, language, is_description);
CREATE TABLE posting (term, entity_id, position);
CREATE TABLE statement (subject_id, property_id, kind, value_id, text, qualifier);
"""
_DERIVE = """
CREATE TABLE fact AS
    SELECT subject_id, min(rowid) AS position, property_id, kind, value_id, text, qualifier FROM statement
    GROUP BY subject_id, property_id, kind, value_id, text, qualifier;
CREATE TABLE property AS SELECT property_id AS id, count(*) AS uses FROM fact GROUP BY 1;
CREATE TABLE weight (id INTEGER PRIMARY KEY, weight);
INSERT INTO weight SELECT id, sum(facts) FROM (
    SELECT id, 0 AS facts FROM entity UNION ALL SELECT subject_id, 1 FROM fact
    UNION ALL SELECT value_id, 1 FROM fact WHERE value_id NOT NULL
) GROUP BY id;
"""
_UNLABELLED = """
SELECT DISTINCT id, key, id IN (SELECT id FROM property) FROM entity
WHERE id NOT IN (SELECT entity_id FROM name WHERE is_label)
"""
# Each table's columns after its source, in the order of its key.
_ROWS = {
    schema.entities: "SELECT id, key, weight FROM entity JOIN weight USING (id) GROUP BY id ORDER BY id",
    schema.properties: "SELECT id, uses FROM property ORDER BY id",
    schema.names: """SELECT entity_id, min(rowid), text, language, max(is_label) FROM name
        GROUP BY entity_id, text, language ORDER BY 1, 2""",
    schema.abstracts: "SELECT * FROM abstract ORDER BY 1, 2",
    schema.facts: "SELECT * FROM fact ORDER BY 1, 2",
    schema.name_keys: """SELECT key, entity_id, min(naming), weight FROM name_key JOIN weight ON id = entity_id
        GROUP BY 1, 2 ORDER BY 1, 2""",
    schema.backlinks: """SELECT value_id, row_number() OVER (same ORDER BY weight DESC, position), property_id,
        subject_id, count(*) OVER same FROM fact JOIN weight ON id = subject_id WHERE value_id NOT NULL
        WINDOW same AS (PARTITION BY value_id, property_id) ORDER BY 1, 2, 3""",
    schema.postings: "SELECT * FROM posting ORDER BY 1, 2, 3",
}


class Staging:
    def __init__(self, source: str) -> None:
        self._source = source
        self._scratch = sqlite3.connect("")  # a temporary file, which even a kill leaves nothing of
        self._scratch.executescript(_SCRATCH)
        self._pending: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._id = lru_cache(maxsize=1 << 17)(self._register)
        self._abstracts = 0
        self.skipped: Counter[str] = Counter()

    def close(self) -> None:
        self._scratch.close()

    def take(self, records: Iterable[Record]) -> None:
        for count, record in enumerate(records, start=1):
            if isinstance(record, Statement):
                self._add_statement(record)
            elif isinstance(record, Name):
                self._add_name(self._id(record.entity), record.text, record.language, record.is_label)
            elif isinstance(record, Abstract):
                self._add_abstract(record)
            else:
                self.skipped[record.reason] += 1
            if count % BATCH_ROWS == 0:
                self._flush()
        self._flush()

    def derive(self) -> tuple[int, int]:
        """Returns how many entities and facts there are."""
        self._scratch.executescript(_DERIVE)
        self._scratch.execute(f"CREATE TABLE unlabelled AS {_UNLABELLED}")
        unlabelled = self._scratch.execute("SELECT * FROM unlabelled")
        while batch := unlabelled.fetchmany(BATCH_ROWS):
            for entity, key, is_property in batch:
                self._add_name(entity, label_from_key(key, is_property), "", True)
            self._flush()
        entities, properties, facts = (
            self._scratch.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
            for table in ("weight", "property", "fact")
        )
        return entities - properties, facts

    def batches(self, source_id: int) -> Iterator[tuple[Table, list[tuple[Any, ...]]]]:
        for table, query in _ROWS.items():
            rows = self._scratch.execute(f"SELECT ?, * FROM ({query})", (source_id,))
            while batch := rows.fetchmany(BATCH_ROWS):
                yield table, batch

    def _register(self, key: str) -> int:
        entity = entity_id(key, self._source)
        self._pending["entity"].append((entity, key))
        return entity

    def _add_statement(self, statement: Statement) -> None:
        subject, prop, value, kind, qualifier = statement
        value_id, text = (self._id(value), None) if kind is Kind.ENTITY else (None, value)
        self._pending["statement"].append((self._id(subject), self._id(prop), kind.value, value_id, text, qualifier))

    def _add_name(self, entity: int, text: str, language: str, is_label: bool) -> None:
        self._pending["name"].append((entity, text, language, int(is_label)))
        self._pending["name_key"] += [(key, entity, naming.value) for key, naming in keys_of(text, is_label) if key]

    def _add_abstract(self, abstract: Abstract) -> None:
        entity = self._id(abstract.entity)
        self._abstracts += 1
        row = (entity, self._abstracts, abstract.text, abstract.language, int(abstract.is_description))
        self._pending["abstract"].append(row)
        if not abstract.is_description:
            self._pending["posting"] += [(term, entity, self._abstracts) for term in set(terms(abstract.text))]

    def _flush(self) -> None:
        for table, rows in self._pending.items():
            if rows:
                self._scratch.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
                rows.clear()
