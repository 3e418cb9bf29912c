"""Sorts and indexes an import in a scratch database, so that memory stays flat and the real one is only appended to."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Table

from kb import schema
from kb.records import Abstract, Mention, Name, Record, Remark, Same, Statement, Withheld
from kb.staging import links, nameless
from kb.staging.scratch import BATCH_ROWS, Scratch

MAX_SHARED_ENDING = 60

_FACTS = """
SELECT subject_id, min(rowid) AS position, property_id, kind, value_id, text, qualifier FROM statement
WHERE subject_id BETWEEN ? AND ? GROUP BY subject_id, property_id, value_id, text, kind, qualifier
"""
_WEIGHTS = """
DROP TABLE statement;
CREATE TABLE property AS SELECT property_id AS id, count(*) AS uses FROM fact GROUP BY 1;
CREATE TABLE weight (id INTEGER PRIMARY KEY, weight);
INSERT INTO weight SELECT id, sum(facts) FROM (
    SELECT subject_id AS id, count(*) AS facts FROM fact GROUP BY 1
    UNION ALL SELECT value_id, count(*) FROM fact WHERE value_id NOT NULL GROUP BY 1
    UNION ALL SELECT id, 0 FROM entity
) GROUP BY id;
"""
# "County" ends thousands of labels, and every message with that word would read them all. The weightiest are kept.
_COMMON_ENDINGS = f"""
DELETE FROM name_key WHERE rowid IN (SELECT row FROM (
    SELECT name_key.rowid AS row, row_number() OVER (PARTITION BY key ORDER BY weight DESC) AS place
    FROM name_key CROSS JOIN weight ON id = entity_id WHERE naming = {schema.Naming.PART} AND key IN (
        SELECT key FROM name_key WHERE naming = {schema.Naming.PART} GROUP BY key HAVING count(*) > {MAX_SHARED_ENDING}
    )
) WHERE place > {MAX_SHARED_ENDING})
"""
# Ranks are read off the row numbers of a sorted table, several times faster than by a window function.
_LINKS = """
SELECT value_id, property_id, subject_id, subject_id NOT IN nameless AS has_name FROM fact
CROSS JOIN weight ON id = subject_id WHERE value_id BETWEEN ? AND ? ORDER BY 1, 2, 4 DESC, weight DESC, position
"""
_LINK_RUNS = """
SELECT min(rowid) AS first, count(*) AS total FROM link WHERE value_id BETWEEN ? AND ? GROUP BY value_id, property_id
"""
_IS_NAMED = "(property_id NOT IN nameless AND (value_id IS NULL OR value_id NOT IN nameless))"
# Each table's columns after its source, in the order of its key or close to it.
_ROWS = {
    schema.entities: "id, key, weight FROM entity CROSS JOIN weight USING (id)",
    schema.properties: "id, uses FROM property",
    schema.names: """entity_id, min(rowid) AS position, text, language, max(is_label) FROM name
        GROUP BY entity_id, text, language""",
    schema.abstracts: "* FROM abstract ORDER BY entity_id, position",
    schema.facts: f"*, {_IS_NAMED} FROM fact",
    schema.merged: "id, key, entity_id FROM merged",
    schema.name_keys: """key, entity_id, min(naming), weight FROM name_key CROSS JOIN weight ON id = entity_id
        GROUP BY key, entity_id""",
    schema.backlinks: """value_id, link.rowid - first + 1, property_id, subject_id, total,
        has_name AND property_id NOT IN nameless
        FROM link_run CROSS JOIN link ON link.rowid BETWEEN first AND first + total - 1""",
    schema.postings: "* FROM posting ORDER BY term, entity_id, position",
}


class Staging:
    def __init__(self, source: str) -> None:
        self._scratch = Scratch(source)
        self.entities = self.facts = self.waiting = self.passages = 0
        self.skipped: Counter[str] = Counter()
        self.remarks: list[str] = []

    def close(self) -> None:
        self._scratch.close()

    def prepare(self, records: Iterable[Record]) -> None:
        scratch = self._scratch
        self._take(records)
        scratch.list_entities()
        links.merge_same(scratch)
        links.resolve_mentions(scratch)
        self.skipped += nameless.drop_unanswerable(scratch)  # which also forgets counts of 0
        scratch.sort_into("fact", _FACTS)
        scratch.run(_WEIGHTS)
        nameless.name_the_nameless(scratch)
        scratch.run(_COMMON_ENDINGS)
        scratch.sort_into("link", _LINKS)
        scratch.sort_into("link_run", _LINK_RUNS)
        self.entities = scratch.count("entity WHERE id NOT IN nameless AND id NOT IN (SELECT id FROM property)")
        self.waiting = scratch.count(f"fact WHERE NOT {_IS_NAMED} OR subject_id IN nameless")
        self.facts = scratch.count("fact") - self.waiting
        self.passages = scratch.count("abstract WHERE NOT is_description")

    def batches(self, source_id: int) -> Iterator[tuple[Table, list[tuple[Any, ...]]]]:
        for table, query in _ROWS.items():
            rows = self._scratch.execute(f"SELECT ?, {query}", source_id)
            while batch := rows.fetchmany(BATCH_ROWS):
                yield table, batch

    def _take(self, records: Iterable[Record]) -> None:
        scratch = self._scratch
        for count, record in enumerate(records, start=1):
            if isinstance(record, Statement):
                scratch.add_statement(record)
            elif isinstance(record, Name):
                scratch.add_name(scratch.id(record.entity), record.text, record.language, record.is_label)
            elif isinstance(record, Abstract):
                scratch.add_abstract(record)
            elif isinstance(record, Mention):
                scratch.add_mention(record)
            elif isinstance(record, Same):
                scratch.add("same", *map(scratch.id, record))
            elif isinstance(record, Withheld):
                scratch.add("withheld", scratch.id(record.property))
            elif isinstance(record, Remark):
                self.remarks.append(record.text)
            else:
                self.skipped[record.reason] += record.times
            if count % BATCH_ROWS == 0:
                scratch.flush()
        scratch.flush()
