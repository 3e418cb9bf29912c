"""Samples of the knowledge, where no index serves. Ids are hashes, so any stretch of them is a fair sample."""

from collections import Counter
from collections.abc import Collection

from sqlalchemy import select

from kb import schema
from kb.lookup import Knowledge
from kb.model import Fact
from kb.schema import CORRECTIONS
from kb.starter import STARTER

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


def examples_of(knowledge: Knowledge, most: int) -> list[int]:
    """Well-known entities with much to tell, from the operator's own sources if there are any."""
    live = select(schema.sources.c.id).where(schema.sources.c.id.in_(knowledge.version))
    own = knowledge.connection.scalars(live.where(schema.sources.c.name.not_in([STARTER, CORRECTIONS]))).all()
    told = {(fact.subject_id, fact.property_id) for fact in knowledge.facts(well_known(knowledge, 20 * most, own))}
    return [entity for entity, _ in Counter(entity for entity, _ in sorted(told)).most_common(most)]


def well_known(knowledge: Knowledge, most: int, sources: Collection[int] = ()) -> list[int]:
    """Some of the entities that are in the most facts."""
    table, weights = schema.entities, dict[int, int]()
    for source in sources or knowledge.version:
        stretch = select(table.c.id, table.c.weight).where(table.c.source_id == source).limit(SCANNED_ROWS).subquery()
        rows = knowledge.connection.execute(select(stretch).order_by(stretch.c.weight.desc()).limit(most))
        weights |= {row.id: row.weight for row in rows}
    return sorted(weights, key=lambda entity: -weights[entity])[:most]
