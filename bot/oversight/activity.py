"""How much was asked each day, and how it went."""

from collections import Counter
from datetime import date, datetime, time, timedelta
from typing import get_args

from sqlalchemy import Connection, Date, Integer, cast, func, select, type_coerce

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
    answered_on = type_coerce(func.date(attempts.c.created_at), Date)
    answers = select(answered_on, func.count(), func.sum(cast(attempts.c.is_right, Integer))).group_by(answered_on)
    within = attempts.c.created_at.between(datetime.combine(first, time.min), datetime.combine(last, time.max))
    for day, given, right in connection.execute(answers.where(within)):
        found[day].update(quiz_answers=given, quiz_right=right, quiz_wrong=given - right)
    return found


def people_since(connection: Connection, first: date) -> int:
    since = talkers.c.last_at >= datetime.combine(first, time.min)
    return connection.execute(select(func.count()).where(since)).scalar_one()


def latency(counts: Counter[str], fraction: float) -> float | None:
    steps = [(name.removeprefix(LATENCY), count) for name, count in counts.items() if name.startswith(LATENCY)]
    return quantile([(step_seconds(int(step)), count) for step, count in steps], fraction)
