"""How much was asked each day, and how it went."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import get_args

from sqlalchemy import Connection, DateTime, Select, column, func, select, values

from bot.oversight.index.schema import days, talkers
from bot.oversight.index.totals import LATENCY, step_seconds
from bot.oversight.statistics import quantile
from bot.quiz.schema import attempts
from engine.dialogue import Outcome

OUTCOMES: tuple[str, ...] = get_args(Outcome)


def by_day(connection: Connection, first: date, last: date) -> dict[date, Counter[str]]:
    """Every day of the span, with the measures of the index, `turns`, `quiz_answers` and `quiz_right`."""
    found: dict[date, Counter[str]] = {first + timedelta(days=n): Counter() for n in range((last - first).days + 1)}
    for day, measure, count in connection.execute(
        select(days.c.day, days.c.measure, days.c.turns).where(days.c.day.between(first, last))
    ):
        found[day][measure] = count
    for counts in found.values():
        counts["turns"] = sum(counts[outcome] for outcome in OUTCOMES)
    for day, given, right in connection.execute(_quiz_answers(found)):
        found[day.date()].update(quiz_answers=given, quiz_right=right, quiz_wrong=given - right)
    return found


def _quiz_answers(wanted: Iterable[date]) -> Select[datetime, int, int]:
    """One stretch of the index for each day, which spares sorting every answer by its day."""
    bounds = [(datetime.combine(day, time.min), datetime.combine(day, time.max)) for day in wanted]
    day = values(column("opens", DateTime), column("closes", DateTime), name="day").data(bounds).cte("day")
    given = select(func.count()).where(attempts.c.created_at.between(day.c.opens, day.c.closes)).correlate(day)
    return select(day.c.opens, given.scalar_subquery(), given.where(attempts.c.is_right).scalar_subquery())


def people_since(connection: Connection, first: date) -> int:
    since = talkers.c.last_at >= datetime.combine(first, time.min)
    return connection.execute(select(func.count()).where(since)).scalar_one()


def latency(counts: Counter[str], fraction: float) -> float | None:
    steps = [(name.removeprefix(LATENCY), count) for name, count in counts.items() if name.startswith(LATENCY)]
    return quantile([(step_seconds(int(step)), count) for step, count in steps], fraction)
