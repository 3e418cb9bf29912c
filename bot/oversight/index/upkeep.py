"""Brings the index level with the log, in batches. Recording a turn or a rating costs the bot nothing here."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, exists, func, insert, select
from xxhash import xxh3_64_intdigest

from bot.oversight import experiments, options
from bot.oversight.experiments import Experiment
from bot.oversight.index import search, totals
from bot.oversight.index.schema import summaries, talkers
from bot.oversight.index.totals import Summary
from bot.oversight.options import Option
from bot.oversight.review import queue
from bot.store.log import thumbs
from bot.store.schema import ratings, turns
from kb.database import Database, LongWrite
from kb.text import folded_words

BATCH = 500
# PostgreSQL commits ids out of order, so the newest rows are looked at again. An hourly sweep looks at all.
LOOKBACK = 2000
AWAY = timedelta(minutes=30)

_Turn = Row[*tuple[Any, ...]]
_TURNS = select(turns, thumbs("ups", 1), thumbs("downs", -1)).order_by(turns.c.id)
_IS_INDEXED = exists().where(summaries.c.id == turns.c.id)


class _Due(NamedTuple):
    turn_ids: list[int]
    quiz_questions: bool


def catch_up(database: Database, most: int = BATCH, *, sweep: bool = False, writer: LongWrite | None = None) -> bool:
    """One batch. True if more may be waiting."""
    with database.read() as connection:
        due = _due(connection, most, sweep)
    if due.turn_ids or due.quiz_questions:
        with writer.step() if writer else database.write() as connection:
            refresh(connection, due.turn_ids)
            if due.quiz_questions:
                queue.add_risky_questions(connection)
    return len(due.turn_ids) >= most


def refresh(connection: Connection, turn_ids: Collection[int]) -> None:
    """Indexes these turns as they now stand."""
    former = _lock_and_take(connection, turn_ids)
    found = connection.execute(_TURNS.where(turns.c.id.in_(turn_ids))).all()
    made = _summarise(connection, found, {summary["id"]: summary for summary in former})
    if made:
        connection.execute(insert(summaries), made)
        search.add(
            connection,
            {
                turn.id: search.terms_of(summary, f"{turn.question}\n{turn.text}", turn.facts)
                for turn, summary in zip(found, made, strict=True)
            },
        )
    totals.tally(connection, added=made, removed=former)
    queue.set_risks(connection, {turn.id: queue.risk_of(turn) for turn in found}, may_have_fallen=bool(former))


def remove(connection: Connection, turn_ids: Collection[int]) -> None:
    totals.tally(connection, removed=_lock_and_take(connection, turn_ids))


def _due(connection: Connection, most: int, sweep: bool) -> _Due:
    newest_turn = connection.scalar(select(func.max(summaries.c.id))) or 0
    new = select(turns.c.id).where(turns.c.id > (0 if sweep else newest_turn - LOOKBACK), ~_IS_INDEXED)
    turn_ids = list(connection.scalars(new.order_by(turns.c.id).limit(most)))
    if len(turn_ids) < most:
        newest_rating = connection.scalar(select(func.max(ratings.c.id))) or 0
        rated = select(ratings.c.turn_id).where(ratings.c.id > (0 if sweep else newest_rating - LOOKBACK))
        differs = (summaries.c.ups != thumbs("ups", 1, summaries.c.id)) | (
            summaries.c.downs != thumbs("downs", -1, summaries.c.id)
        )
        rerated = select(summaries.c.id).where(summaries.c.id.in_(rated.correlate(None)), differs)
        turn_ids += connection.scalars(rerated.limit(most - len(turn_ids)))
    return _Due(turn_ids, queue.has_risky_questions(connection))


def _lock_and_take(connection: Connection, turn_ids: Collection[int]) -> list[Summary]:
    """Totals are changed by one transaction at a time, which PostgreSQL would not ensure by itself."""
    options.put(connection, Option.INDEX_LOCK, 1)
    taken = connection.execute(delete(summaries).where(summaries.c.id.in_(turn_ids)).returning(summaries))
    former: list[Summary] = [dict(row) for row in taken.mappings()]
    if former:
        search.remove(connection, [summary["id"] for summary in former])
    return former


def _summarise(connection: Connection, found: Sequence[_Turn], former: dict[int, Summary]) -> list[Summary]:
    trials = experiments.every(connection)
    seen = select(talkers.c.person_id, talkers.c.last_at).where(talkers.c.person_id.in_({t.person_id for t in found}))
    last_at: dict[int, datetime] = dict(connection.execute(seen).all())
    made: list[Summary] = []
    for turn in found:
        if turn.id in former:
            made.append({**former[turn.id], "ups": turn.ups, "downs": turn.downs})
            continue
        pause = turn.created_at - last_at.get(turn.person_id, datetime.min)  # noqa: DTZ901 (UTC, as stored)
        last_at[turn.person_id] = turn.created_at
        made.append(
            {
                **{name: getattr(turn, name) for name in ("id", "created_at", "person_id", "outcome", "seconds")},
                "variant": variant_of(turn.trace),
                "experiment_id": _experiment_id(trials, turn),
                "fell_back": turn.outcome == "answered" and turn.wording == "fallback",
                "engaged": round(pause.total_seconds() if timedelta(0) <= pause <= AWAY else turn.seconds),
                "ups": turn.ups,
                "downs": turn.downs,
                "gap": _gap(turn) if turn.outcome == "declined" else None,
            }
        )
    return made


def variant_of(trace: dict[str, Any]) -> str:
    return str(trace.get("variant") or trace.get("settings", {}).get("decoding", ""))


def _experiment_id(trials: list[Experiment], turn: _Turn) -> int | None:
    """The latest to have begun, if the turn was given one of its variants."""
    trial = next((trial for trial in trials if trial.created_at <= turn.created_at), None)
    return trial.id if trial and turn.trace.get("variant") in trial.variants else None


def _gap(turn: _Turn) -> int:
    """The same for questions about one entity that differ only in order, endings, pronouns and the like."""
    from engine.answer.language.grammar import content, root  # slow to import, and most commands do without

    subject = {word for plan in turn.trace.get("questions", ()) for word in folded_words(" ".join(plan["entities"][:1]))}
    words = set(folded_words(turn.question)) - (subject if turn.about else set())
    kept = sorted({root(word) for word in content(sorted(words))} | (words & {"when", "where", "who", "why"}))
    return xxh3_64_intdigest(repr((turn.about[:1], kept or sorted(words))).encode()) >> 1
