"""The scratch database, and how records become its rows."""

import sqlite3
from collections import defaultdict
from functools import lru_cache
from typing import Any

from kb.naming import MAX_KEY_CHARS, keys_of
from kb.records import IRI_SCHEMES, Abstract, Kind, Mention, Statement, entity_id
from kb.text import terms

BATCH_ROWS = 20_000
_IDS = 1 << 63
_ROWS_PER_SORT = 2_000_000
_ROWS_PER_INSERT = 100  # twice as fast as a statement for each row

_TABLES = {
    "seen": "id, key",
    "name": "entity_id, text, language, is_label",
    "name_key": "key, entity_id, naming",
    "abstract": "entity_id, position, text, language, is_description",
    "posting": "term, entity_id, position",
    "statement": "subject_id, property_id, kind, value_id, text, qualifier",
    "mention": "statement, name, among",
    "same": "id, other_id",
    "withheld": "id",
    "unit": "key",
}
_ENTITY = Kind.ENTITY.value


def insert_rows(connection: sqlite3.Connection, table: str, columns: list[str], values: list[Any]) -> None:
    """`values` holds the rows end to end."""
    row, step = f"({','.join('?' * len(columns))})", len(columns) * _ROWS_PER_INSERT
    for start in range(0, len(values), step):
        chunk = values[start : start + step]
        rows = ",".join([row] * (len(chunk) // len(columns)))
        # OR FAIL spares SQLite a journal for each statement; the transaction is rolled back anyway.
        connection.execute(f"INSERT OR FAIL INTO {table} ({','.join(columns)}) VALUES {rows}", chunk)


class Scratch:
    def __init__(self, source: str) -> None:
        self.source = source
        self._connection = sqlite3.connect("")  # a temporary file, which even a kill leaves nothing of
        self._connection.create_function("casefold", 1, str.casefold, deterministic=True)
        self.run("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -64000")
        self.run("".join(f"CREATE TABLE {table} ({columns});" for table, columns in _TABLES.items()))
        self._pending: defaultdict[str, list[Any]] = defaultdict(list)
        self._statements = self._abstracts = 0
        self.id = lru_cache(maxsize=1 << 18)(self._register)

    def close(self) -> None:
        self._connection.close()

    def run(self, script: str) -> None:
        self._connection.executescript(script)

    def execute(self, query: str, *parameters: Any) -> sqlite3.Cursor:
        return self._connection.execute(query, parameters)

    def sort_into(self, table: str, query: str) -> None:
        """The query takes a range of ids. SQLite maps all that it sorts into memory, so it gets a slice at a time."""
        slices = self._statements // _ROWS_PER_SORT + 1
        for index in range(slices):
            into = f"INSERT INTO {table}" if index else f"CREATE TABLE {table} AS"
            self.execute(f"{into} {query}", index * _IDS // slices, (index + 1) * _IDS // slices - 1)

    def count(self, rows: str) -> int:
        return int(self.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])

    def add(self, table: str, *row: Any) -> None:
        self._pending[table] += row

    def add_statement(self, statement: Statement) -> None:
        subject, prop, value, kind, qualifier = statement
        self._statements += 1
        if kind == _ENTITY:
            self._pending["statement"] += self.id(subject), self.id(prop), _ENTITY, self.id(value), None, ""
            return
        self._pending["statement"] += self.id(subject), self.id(prop), int(kind), None, value, qualifier
        if kind is Kind.QUANTITY and qualifier.startswith(IRI_SCHEMES):
            self.add("unit", qualifier)

    def add_mention(self, mention: Mention) -> None:
        self.add_statement(Statement(mention.subject, mention.property, mention.text, Kind.TEXT, mention.language))
        self.add("mention", self._statements, mention.name.casefold(), mention.among)

    def add_name(self, entity: int, text: str, language: str, is_label: bool) -> None:
        self._pending["name"] += entity, text, language, int(is_label)
        for key, naming in keys_of(text, is_label):
            if key:
                self._pending["name_key"] += key, entity, int(naming)

    def add_abstract(self, abstract: Abstract) -> None:
        entity = self.id(abstract.entity)
        self._abstracts += 1
        self.add("abstract", entity, self._abstracts, abstract.text, abstract.language, int(abstract.is_description))
        if not abstract.is_description:
            for term in set(terms(abstract.text)):
                if len(term) <= MAX_KEY_CHARS:  # PostgreSQL can't index a long one
                    self._pending["posting"] += term, entity, self._abstracts

    def flush(self) -> None:
        for table, values in self._pending.items():
            insert_rows(self._connection, table, _TABLES[table].split(", "), values)
            values.clear()

    def list_entities(self) -> None:
        self.id.cache_clear()  # or every later garbage collection would walk it
        self.run("""
            CREATE TABLE entity (id INTEGER PRIMARY KEY, key);
            INSERT OR IGNORE INTO entity SELECT * FROM seen ORDER BY id;
            DROP TABLE seen;
        """)

    def _register(self, key: str) -> int:
        entity = entity_id(key, self.source)
        self._pending["seen"] += entity, key
        return entity
