"""What people asked and the knowledge lacked."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, exists, func, select

from bot.oversight.index.schema import gaps, summaries
from bot.oversight.schema import closed_gaps
from bot.store.schema import turns
from bot.store.upserts import upsert


class Gap(NamedTuple):
    key: int
    turns: int
    turn_id: int  # the latest
    question: str
    about: int | None  # the entity, where it is known
    last_at: datetime


def ranked(connection: Connection, most: int, skip: int = 0) -> list[Gap]:
    """The open ones, those asked most often first."""
    latest = select(func.max(summaries.c.id)).where(summaries.c.gap == gaps.c.gap).correlate(gaps).scalar_subquery()
    is_closed = exists().where(closed_gaps.c.gap == gaps.c.gap, closed_gaps.c.through_turn >= latest)
    top = select(gaps.c.gap, gaps.c.turns, latest).where(~is_closed).order_by(gaps.c.turns.desc(), gaps.c.gap.desc())
    rows = connection.execute(top.limit(most).offset(skip)).all()
    shown = select(*turns.c["id", "question", "about", "created_at"]).where(turns.c.id.in_([row[2] for row in rows]))
    asked = {
        turn.id: (turn.question, next(iter(turn.about), None), turn.created_at) for turn in connection.execute(shown)
    }
    return [Gap(key, count, turn_id, *asked[turn_id]) for key, count, turn_id in rows if turn_id in asked]


def close(connection: Connection, key: int) -> None:
    """Until it is asked and declined again."""
    if latest := connection.scalar(select(func.max(summaries.c.id)).where(summaries.c.gap == key)):
        row = upsert(connection, closed_gaps).values(gap=key, through_turn=latest)
        connection.execute(row.on_conflict_do_update(index_elements=["gap"], set_={"through_turn": latest}))
