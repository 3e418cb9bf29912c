"""XLore's model as tables. Instances, concepts and properties are all entities, so all have names and abstracts.

Every key begins with the source, and look-ups have tables of their own in place of secondary indexes. So an import
only appends, in key order and in short transactions, to rows that nobody sees until the source goes live.
"""

from enum import IntEnum, StrEnum
from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, DateTime, Integer, MetaData, SmallInteger, Table, Text

metadata = MetaData()

# By code point, as in SQLite, so that keys with one beginning lie together.
_ORDERED_TEXT = Text().with_variant(Text(collation="C"), "postgresql")

# The sources that are rebuilt from the tables of corrections and of topics.
CORRECTIONS = "corrections"
WIKIMEDIA = "wikimedia"


class SourceState(StrEnum):
    LOADING = "loading"
    LIVE = "live"
    ABANDONED = "abandoned"
    RETIRED = "retired"


class Naming(IntEnum):
    """How a name points to an entity, the surest first."""

    LABEL = 0
    ALIAS = 1
    PART = 2  # a surname, or what a label holds in brackets


sources = Table(
    "kb_source",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("touched_at", DateTime, nullable=False, doc="UTC"),
    Column("entities", Integer, nullable=False),
    Column("facts", Integer, nullable=False),
    sqlite_autoincrement=True,
)


def _of_source(name: str, *columns: Column[Any]) -> Table:
    return Table(name, metadata, Column("source_id", Integer, primary_key=True), *columns, sqlite_with_rowid=False)


entities = _of_source(
    "kb_entity",
    Column("id", BigInteger, primary_key=True),
    Column("key", Text, nullable=False, doc="The source's own id"),
    Column("weight", Integer, nullable=False, doc="How many facts it is in"),
)
properties = _of_source(
    "kb_property",
    Column("id", BigInteger, primary_key=True),
    Column("uses", Integer, nullable=False),
)
names = _of_source(
    "kb_name",
    Column("entity_id", BigInteger, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("text", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("is_label", Boolean, nullable=False),
)
abstracts = _of_source(
    "kb_abstract",
    Column("entity_id", BigInteger, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("text", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("is_description", Boolean, nullable=False, doc="A phrase that tells namesakes apart"),
)
facts = _of_source(
    "kb_fact",
    Column("subject_id", BigInteger, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("property_id", BigInteger, nullable=False),
    Column("kind", SmallInteger, nullable=False),
    Column("value_id", BigInteger),
    Column("text", Text),
    Column("qualifier", Text, nullable=False, doc="A text's language or a quantity's unit"),
    Column("is_named", Boolean, nullable=False, doc="Its own source names its property and value"),
)
merged = _of_source(
    "kb_merged",
    Column("id", BigInteger, primary_key=True),
    Column("key", Text, nullable=False),
    Column("entity_id", BigInteger, nullable=False, doc="The entity that it became part of"),
)

name_keys = _of_source(
    "kb_name_key",
    Column("key", _ORDERED_TEXT, primary_key=True),
    Column("entity_id", BigInteger, primary_key=True),
    Column("naming", SmallInteger, nullable=False),
    Column("weight", Integer, nullable=False),
)
# Rank comes before property, so that a few facts of each property are one short scan, even for "human".
backlinks = _of_source(
    "kb_backlink",
    Column("value_id", BigInteger, primary_key=True),
    Column("rank", Integer, primary_key=True, doc="From 1, the weightiest subject first"),
    Column("property_id", BigInteger, primary_key=True),
    Column("subject_id", BigInteger, nullable=False),
    Column("total", Integer, nullable=False),
    Column("is_named", Boolean, nullable=False, doc="Its own source names its property and subject"),
)
postings = _of_source(
    "kb_posting",
    Column("term", _ORDERED_TEXT, primary_key=True),
    Column("entity_id", BigInteger, primary_key=True),
    Column("position", Integer, primary_key=True),
)

SOURCE_TABLES = (entities, properties, names, abstracts, facts, merged, name_keys, backlinks, postings)

corrections = Table(
    "kb_correction",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("subject_id", BigInteger, nullable=False, index=True),
    Column("subject", Text, nullable=False),
    Column("property_id", BigInteger, nullable=False),
    Column("property", Text, nullable=False),
    Column("hides", Boolean, nullable=False, doc="Hides what sources say; otherwise adds a fact"),
    Column("kind", SmallInteger, doc="Null where every value is hidden"),
    Column("value_id", BigInteger),
    Column("text", Text, doc="The value, or its label"),
    Column("qualifier", Text, nullable=False),
)
topics = Table(
    "kb_topic",
    metadata,
    Column("item", Text, primary_key=True, doc="Wikidata's id"),
    Column("label", Text, nullable=False),
    Column("steps", Integer, nullable=False, doc="How many links away to go"),
    Column("most", Integer, nullable=False, doc="How many entities to bring at most"),
    Column("fetched_at", DateTime, nullable=False, doc="UTC"),
    Column("records", Text, nullable=False, doc="As an export holds them"),
)
