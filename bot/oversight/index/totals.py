"""Running totals by day, person, gap and experiment. A summary is added to them, or taken from them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, bindparam, case, delete, func, select

from bot.oversight.index.schema import days, gaps, spans, subjects, talkers, visits
from bot.oversight.variants import is_evaluated
from bot.store.upserts import upsert

Summary = Mapping[str, Any]  # a row of `summaries`

LATENCY = "latency:"
_STEPS_PER_DOUBLING = 4  # so a quantile is known to within 9%
_SHORTEST = 0.001


def latency_step(seconds: float) -> int:
    return round(_STEPS_PER_DOUBLING * math.log2(max(seconds, _SHORTEST)))


def step_seconds(step: int) -> float:
    return float(2 ** (step / _STEPS_PER_DOUBLING))


def tally(connection: Connection, added: Sequence[Summary] = (), removed: Sequence[Summary] = ()) -> None:
    changes: defaultdict[Table, defaultdict[tuple[Any, ...], Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for sign, batch in ((1, added), (-1, removed)):
        for summary in batch:
            for table, key, amounts in _shares(summary):
                totals = changes[table][key]
                for name, amount in amounts.items():
                    totals[name] += sign * amount
    last_seen = {summary["person_id"]: summary["created_at"] for summary in (*removed, *added)}
    for (person_id,), totals in changes[talkers].items():
        totals["last_at"] = last_seen[person_id]
    for table, by_key in changes.items():
        _apply(connection, table, by_key, prune=bool(removed))
    for day in {day for day, _ in changes[visits]}:
        _recount_people(connection, day)
    _widen_spans(connection, added)


def _shares(summary: Summary) -> Iterator[tuple[Table, tuple[Any, ...], dict[str, int]]]:
    if is_evaluated(summary["variant"]):
        return
    day, person = summary["created_at"].date(), summary["person_id"]
    measures = {
        summary["outcome"]: 1,
        f"{LATENCY}{latency_step(summary['seconds'])}": 1,
        **{name: int(summary[name]) for name in ("fell_back", "ups", "downs") if summary[name]},
    }
    for measure, count in measures.items():
        yield days, (day, measure), {"turns": count}
    yield visits, (day, person), {"turns": 1}
    yield talkers, (person,), {"turns": 1}
    if summary["gap"] is not None:
        yield gaps, (summary["gap"],), {"turns": 1}
    if summary["experiment_id"]:
        amounts = {"turns": 1, **{name: summary[name] for name in ("engaged", "ups", "downs")}}
        yield subjects, (summary["experiment_id"], summary["variant"], person), amounts


def _apply(connection: Connection, table: Table, by_key: Mapping[tuple[Any, ...], Counter[str]], prune: bool) -> None:
    if not by_key:
        return
    key = table.primary_key.columns.keys()
    rows = [{**dict(zip(key, values, strict=True)), **totals} for values, totals in by_key.items()]
    row = upsert(connection, table)
    sums = {
        name: (_greater if name == "last_at" else _sum)(table.c[name], row.excluded[name])
        for name in rows[0].keys() - key
    }
    connection.execute(row.on_conflict_do_update(index_elements=key, set_=sums), rows)
    if prune:
        emptied = delete(table).where(table.c.turns <= 0, *(table.c[name] == bindparam(name) for name in key))
        connection.execute(emptied, rows)


def _sum(one: ColumnElement[Any], other: ColumnElement[Any]) -> ColumnElement[Any]:
    return one + other


def _greater(one: ColumnElement[Any], other: ColumnElement[Any]) -> ColumnElement[Any]:
    return case((one > other, one), else_=other)


def _recount_people(connection: Connection, day: object) -> None:
    connection.execute(delete(days).where(days.c.day == day, days.c.measure == "people"))
    if count := connection.scalar(select(func.count()).where(visits.c.day == day)):
        connection.execute(days.insert().values(day=day, measure="people", turns=count))


def _widen_spans(connection: Connection, added: Sequence[Summary]) -> None:
    ids = defaultdict(list)
    for summary in added:
        ids[summary["created_at"].date()].append(summary["id"])
    if ids:
        row = upsert(connection, spans)
        widened = {
            "first_id": -_greater(-spans.c.first_id, -row.excluded.first_id),
            "last_id": _greater(spans.c.last_id, row.excluded.last_id),
        }
        rows = [{"day": day, "first_id": min(of_day), "last_id": max(of_day)} for day, of_day in ids.items()]
        connection.execute(row.on_conflict_do_update(index_elements=["day"], set_=widened), rows)
