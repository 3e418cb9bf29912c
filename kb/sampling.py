"""A fair sample of the entities that have facts. Ids are hashes, so the lowest ones are as good as any."""

from sqlalchemy import select

from kb.lookup import Knowledge
from kb.schema import facts


def some_subjects(knowledge: Knowledge, most: int) -> list[int]:
    lowest = select(facts.c.subject_id).distinct().order_by(facts.c.subject_id).limit(most)
    of_sources = (knowledge.connection.scalars(lowest.where(facts.c.source_id == one)) for one in knowledge.version)
    return sorted({subject for subjects in of_sources for subject in subjects})[:most]
