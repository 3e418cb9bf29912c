"""Who is blocked, and how much each may ask in a day."""

from datetime import datetime, time
from typing import Any

from sqlalchemy import Connection, Row, func, select

from bot.oversight import options
from bot.oversight.options import Option
from bot.oversight.schema import standings
from bot.quiz.schema import questions, quizzes
from bot.store.conversations import EVALUATION_CHAT
from bot.store.people import HAS_ACCOUNT, Role, either_spelling
from bot.store.schema import conversations, now, people, turns
from bot.store.upserts import upsert

Standing = Row[*tuple[Any, ...]] | None

_OF_ACCOUNT = (
    select(
        *people.c["id", "role", "language"], *standings.c["blocked", "allowance", "spent", "forgotten_at", "confirm_by"]
    )
    .outerjoin(standings)
    .where(HAS_ACCOUNT)
)


def of(connection: Connection, account: str) -> Standing:
    return connection.execute(_OF_ACCOUNT, either_spelling(account)).first()


def change(connection: Connection, person_id: int, **values: object) -> None:
    row = upsert(connection, standings).values(person_id=person_id, **values)
    connection.execute(row.on_conflict_do_update(index_elements=["person_id"], set_=values))


def allowance_and_use(connection: Connection, account: str, held: Standing = None) -> tuple[int, int] | None:
    """None where nothing limits them. Everyone's allowance is not for the owner, nor for the operator's own tools."""
    held = held or of(connection, account)
    allowance = held.allowance if held else None
    if allowance is None and account.startswith("telegram:") and not (held and held.role == Role.OWNER):
        allowance = options.get(connection, Option.ALLOWANCE)
    if allowance is None:
        return None
    if not held:
        return allowance, 0
    midnight = datetime.combine(now(), time())
    erased = held.spent if held.forgotten_at and held.forgotten_at >= midnight else 0
    asked = select(turns.c.created_at).join(conversations).where(turns.c.person_id == held.id)
    asked = asked.where(~conversations.c.chat.startswith(EVALUATION_CHAT)).order_by(turns.c.id.desc())
    posed = select(questions.c.created_at).join(quizzes).where(quizzes.c.person_id == held.id)
    posed = posed.where(questions.c.asked_at.is_not(None)).order_by(questions.c.id.desc())
    latest = (query.limit(allowance).subquery() for query in (asked, posed))
    counts = (select(func.count()).where(rows.c.created_at >= midnight) for rows in latest)
    return allowance, erased + sum(connection.execute(count).scalar_one() for count in counts)
