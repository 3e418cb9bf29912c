"""Samples of the knowledge, where no index serves. Ids are hashes, so any stretch of them is a fair sample."""

from sqlalchemy import select

from kb import schema
from kb.lookup import Knowledge
from kb.model import Fact

SCANNED_ROWS = 30_000


def facts_with(knowledge: Knowledge, prop: int, start: int, most: int) -> list[Fact]:
    """Some facts with this property, from the subjects whose ids lie around `start`."""
    table, subjects = schema.facts, set[int]()
    uses = select(schema.properties.c.source_id).where(
        schema.properties.c.source_id.in_(knowledge.version), schema.properties.c.id == prop
    )
    sides = (
        (table.c.subject_id >= start, table.c.subject_id.asc()),
        (table.c.subject_id < start, table.c.subject_id.desc()),
    )
    for source in knowledge.connection.scalars(uses).all():
        for side, order in sides:
            rows = select(table.c.subject_id, table.c.property_id).where(table.c.source_id == source, side)
            stretch = rows.order_by(order).limit(SCANNED_ROWS).subquery()
            found = select(stretch.c.subject_id).where(stretch.c.property_id == prop).limit(most)
            subjects.update(knowledge.connection.scalars(found))
    return knowledge.facts(subjects, [prop])


def well_known(knowledge: Knowledge, most: int) -> list[int]:
    """Some of the entities that are in the most facts."""
    table, weights = schema.entities, dict[int, int]()
    for source in knowledge.version:
        stretch = select(table.c.id, table.c.weight).where(table.c.source_id == source).limit(SCANNED_ROWS).subquery()
        rows = knowledge.connection.execute(select(stretch).order_by(stretch.c.weight.desc()).limit(most))
        weights |= {row.id: row.weight for row in rows}
    return sorted(weights, key=lambda entity: -weights[entity])[:most]
