"""What can be settled only once a whole source is read: which keys are one entity, and which values are links."""

from kb.records import Kind
from kb.staging.scratch import Scratch

_ID_COLUMNS = {
    "name": ["entity_id"],
    "name_key": ["entity_id"],
    "abstract": ["entity_id"],
    "posting": ["entity_id"],
    "statement": ["subject_id", "property_id", "value_id"],
}
# The first of each group lends its key to the rest, whatever the order of the files.
_MEMBERS = """
SELECT id, key FROM entity WHERE id IN (SELECT id FROM same UNION SELECT other_id FROM same)
ORDER BY id NOT IN (SELECT entity_id FROM name), length(key), key
"""
_RESOLVE = f"""
CREATE TABLE called AS SELECT casefold(text) AS name, entity_id, is_label, key FROM name JOIN entity ON id = entity_id
    WHERE id NOT IN (SELECT property_id FROM statement);
INSERT INTO called SELECT name, id, 1, key FROM (SELECT DISTINCT name, among FROM mention WHERE among != '')
    JOIN entity ON key = among || name;
CREATE INDEX called_name ON called (name);
CREATE TABLE meant AS SELECT name, among, CASE
        WHEN count(DISTINCT entity_id) FILTER (WHERE is_label) = 1 THEN min(entity_id) FILTER (WHERE is_label)
        WHEN count(DISTINCT entity_id) = 1 THEN entity_id
    END AS target
    FROM (SELECT DISTINCT name, among FROM mention) JOIN called USING (name)
    WHERE substr(key, 1, length(among)) = among GROUP BY name, among;
UPDATE statement SET kind = {Kind.ENTITY}, value_id = target, text = NULL, qualifier = ''
    FROM mention JOIN meant USING (name, among) WHERE statement.rowid = mention.statement AND target != subject_id;
"""


def merge_same(scratch: Scratch) -> None:
    scratch.run("CREATE TABLE merged (id INTEGER PRIMARY KEY, key, entity_id)")
    if not scratch.count("same"):
        return
    parents: dict[int, int] = {}
    for one, other in scratch.execute("SELECT * FROM same"):
        parents[_root(parents, one)] = _root(parents, other)
    firsts: dict[int, int] = {}
    for entity, key in scratch.execute(_MEMBERS):
        first = firsts.setdefault(_root(parents, entity), entity)
        if first != entity:
            scratch.execute("INSERT INTO merged VALUES (?, ?, ?)", entity, key, first)
    for table, columns in _ID_COLUMNS.items():
        for column in columns:
            scratch.execute(f"UPDATE {table} SET {column} = merged.entity_id FROM merged WHERE id = {table}.{column}")
    scratch.execute("DELETE FROM entity WHERE id IN (SELECT id FROM merged)")


def _root(parents: dict[int, int], entity: int) -> int:
    while (parent := parents.setdefault(entity, entity)) != entity:
        parents[entity] = parents[parent]
        entity = parent
    return entity


def resolve_mentions(scratch: Scratch) -> None:
    if scratch.count("mention"):
        scratch.run(_RESOLVE)
