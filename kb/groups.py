"""Entities that belong together though no concept says so, as the rows of a spreadsheet do."""

from collections.abc import Collection
from pathlib import PurePath

from sqlalchemy import func, select

from kb.lookup import MAX_SCANNED_FACTS, Knowledge
from kb.schema import facts, sources
from kb.text import name_key


def sharing_a_text(knowledge: Knowledge, texts: Collection[str], most: int) -> list[int]:
    """Those with a fact whose value is one of these. No index serves that, so large sources are left out."""
    small = select(sources.c.id).where(sources.c.id.in_(knowledge.version), sources.c.facts <= MAX_SCANNED_FACTS)
    is_one = func.lower(facts.c.text).in_([form for text in texts for form in (text, text.lower())])
    found = select(facts.c.subject_id).where(facts.c.source_id.in_(small), is_one).distinct()
    return list(knowledge.connection.scalars(found.order_by(facts.c.subject_id).limit(most)))


def file_title(source: str) -> str:
    return PurePath(source).name.partition(".")[0]


def in_file_named(knowledge: Knowledge, names: Collection[str], most: int) -> list[int]:
    """Those that a source such as staff.csv has facts about."""
    live = knowledge.connection.execute(select(sources.c.id, sources.c.name).where(sources.c.id.in_(knowledge.version)))
    keys = {*map(name_key, names)} - {""}
    named = [row.id for row in live if name_key(file_title(row.name)) in keys]
    found = select(facts.c.subject_id).where(facts.c.source_id.in_(named)).distinct()
    return list(knowledge.connection.scalars(found.order_by(facts.c.subject_id).limit(most)))
