"""Brings the index level with the log, in batches. Recording a turn or a rating costs the bot nothing here."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select
from xxhash import xxh3_64_intdigest

from bot.oversight import experiments, gaps, options
from bot.oversight.experiments import Experiment
from bot.oversight.index import search, totals
from bot.oversight.index.schema import summaries, talkers
from bot.oversight.index.totals import Summary
from bot.oversight.options import Option
from bot.oversight.review import queue
from bot.oversight.variants import is_evaluated, variant_of
from bot.store.log import thumbs
from bot.store.schema import ratings, turns
from kb.database import Database, LongWrite
from kb.text import folded_words

BATCH = 500
AWAY = timedelta(minutes=30)

_Turn = Row[*tuple[Any, ...]]
_TURNS = select(turns, thumbs("ups", 1), thumbs("downs", -1)).order_by(turns.c.id)
# Writers take turns, so ids are committed in order.
_IS_NEW = turns.c.id > select(func.coalesce(func.max(summaries.c.id), 0)).scalar_subquery()


def backlog(connection: Connection) -> int:
    """At most how many turns wait to be indexed."""
    newest, indexed = (connection.scalar(select(func.max(table.c.id))) or 0 for table in (turns, summaries))
    return newest - indexed


def _is_behind(connection: Connection) -> bool:
    return bool(
        connection.scalar(select(turns.c.id).where(_IS_NEW).limit(1))
        or _new_ratings(connection, 1)
        or queue.has_risky_questions(connection)
    )


def catch_up(database: Database, most: int = BATCH, writer: LongWrite | None = None) -> bool:
    """One batch. True if more may be waiting."""
    with database.read() as connection:
        if not _is_behind(connection):
            return False
    with writer.step() if writer else database.write() as connection:
        new = connection.execute(_TURNS.where(_IS_NEW).limit(most)).all()
        if rated := _new_ratings(connection, most):
            refresh(connection, set(rated.values()))
            options.put(connection, Option.LAST_INDEXED_RATING, max(rated))
        _index(connection, new, {})
        queue.add_risky_questions(connection)
    return most in (len(new), len(rated))


def refresh(connection: Connection, turn_ids: Collection[int]) -> None:
    """After their ratings have changed."""
    former = {summary["id"]: summary for summary in _take(connection, turn_ids)}
    _index(connection, connection.execute(_TURNS.where(turns.c.id.in_(former))).all(), former)


def remove(connection: Connection, turn_ids: Collection[int]) -> None:
    removed = _take(connection, turn_ids)
    totals.tally(connection, removed=removed)
    gaps.drop_unasked(connection, {summary["gap"] for summary in removed} - {None})


def _new_ratings(connection: Connection, most: int) -> dict[int, int]:
    """Their turns, by their own ids. A changed rating is a new row."""
    is_new = ratings.c.id > (options.get(connection, Option.LAST_INDEXED_RATING) or 0)
    new = select(ratings.c.id, ratings.c.turn_id).where(is_new).order_by(ratings.c.id)
    return dict(connection.execute(new.limit(most)).all())


def _take(connection: Connection, turn_ids: Collection[int]) -> list[Summary]:
    taken = connection.execute(delete(summaries).where(summaries.c.id.in_(turn_ids)).returning(summaries))
    former: list[Summary] = [dict(row) for row in taken.mappings()]
    search.remove(connection, [summary["id"] for summary in former])
    return former


def _index(connection: Connection, found: Sequence[_Turn], former: dict[int, Summary]) -> None:
    if not found:
        return
    made = _summarise(connection, found, former)
    connection.execute(insert(summaries), made)
    pairs = zip(found, made, strict=True)
    search.add(connection, {t.id: search.terms_of(summary, f"{t.question}\n{t.text}", t.facts) for t, summary in pairs})
    totals.tally(connection, added=made, removed=list(former.values()))
    queue.set_risks(connection, {turn.id: queue.risk_of(turn) for turn in found}, may_have_fallen=bool(former))


def _summarise(connection: Connection, found: Sequence[_Turn], former: dict[int, Summary]) -> list[Summary]:
    trials = experiments.every(connection)
    seen = select(talkers.c.person_id, talkers.c.last_at).where(talkers.c.person_id.in_({t.person_id for t in found}))
    last_at: dict[int, datetime] = dict(connection.execute(seen).all())
    made: list[Summary] = []
    for turn in found:
        if turn.id in former:
            made.append({**former[turn.id], "ups": turn.ups, "downs": turn.downs})
            continue
        variant = variant_of(turn.trace)
        pause = turn.created_at - last_at.get(turn.person_id, datetime.min)  # noqa: DTZ901 (UTC, as stored)
        last_at[turn.person_id] = turn.created_at
        made.append(
            {
                **{name: getattr(turn, name) for name in ("id", "created_at", "person_id", "outcome", "seconds")},
                "variant": variant,
                "experiment_id": _experiment_id(trials, turn),
                "fell_back": turn.outcome == "answered" and turn.wording == "fallback",
                "engaged": round(pause.total_seconds() if timedelta(0) <= pause <= AWAY else turn.seconds),
                "ups": turn.ups,
                "downs": turn.downs,
                "gap": _gap(turn) if turn.outcome == "declined" and not is_evaluated(variant) else None,
            }
        )
    return made


def _experiment_id(trials: list[Experiment], turn: _Turn) -> int | None:
    """The latest to have begun, if the turn was given one of its variants."""
    trial = next((trial for trial in trials if trial.created_at <= turn.created_at), None)
    return trial.id if trial and turn.trace.get("variant") in trial.variants else None


def _gap(turn: _Turn) -> int:
    """The same for questions about one entity that differ only in order, endings, pronouns and the like."""
    from engine.answer.language.grammar import content, root  # slow to import, and most commands do without

    subject = {
        word for plan in turn.trace.get("questions", ()) for word in folded_words(" ".join(plan["entities"][:1]))
    }
    words = set(folded_words(turn.question)) - (subject if turn.about else set())
    kept = sorted({root(word) for word in content(sorted(words))} | (words & {"when", "where", "who", "why"}))
    return xxh3_64_intdigest(repr((turn.about[:1], kept or sorted(words))).encode()) >> 1
