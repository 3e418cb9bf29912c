"""What people asked and the knowledge lacked."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, func, select

from bot.oversight.index.schema import gaps, summaries
from bot.oversight.schema import closed_gaps
from bot.store.schema import turns
from bot.store.upserts import upsert
from kb.lookup import Knowledge
from kb.model import Entity


class Gap(NamedTuple):
    key: int
    turns: int
    turn_id: int  # the latest
    question: str
    entity: Entity | None
    last_at: datetime


def ranked(connection: Connection, most: int, skip: int = 0) -> list[Gap]:
    """The open ones, those asked most often first."""
    latest = select(func.max(summaries.c.id)).where(summaries.c.gap == gaps.c.gap).correlate(gaps).scalar_subquery()
    is_closed = exists().where(closed_gaps.c.gap == gaps.c.gap, closed_gaps.c.through_turn >= latest)
    top = select(gaps.c.gap, gaps.c.turns, latest).where(~is_closed).order_by(gaps.c.turns.desc(), gaps.c.gap.desc())
    rows = connection.execute(top.limit(most).offset(skip)).all()
    shown = select(*turns.c["id", "question", "about", "created_at"]).where(turns.c.id.in_([row[2] for row in rows]))
    found = connection.execute(shown).all()
    entities = Knowledge(connection).entities([turn.about[0] for turn in found if turn.about])
    asked = {t.id: (t.question, entities.get(t.about[0]) if t.about else None, t.created_at) for t in found}
    return [Gap(key, count, turn_id, *asked[turn_id]) for key, count, turn_id in rows if turn_id in asked]


def close(connection: Connection, key: int) -> None:
    """Until it is asked and declined again."""
    if latest := connection.scalar(select(func.max(summaries.c.id)).where(summaries.c.gap == key)):
        row = upsert(connection, closed_gaps).values(gap=key, through_turn=latest)
        connection.execute(row.on_conflict_do_update(index_elements=["gap"], set_={"through_turn": latest}))


def drop_unasked(connection: Connection, keys: Collection[int]) -> None:
    """A key is a hash of a question, and goes with the last turn that asked it."""
    is_asked = exists().where(gaps.c.gap == closed_gaps.c.gap)
    connection.execute(delete(closed_gaps).where(closed_gaps.c.gap.in_(keys), ~is_asked))
