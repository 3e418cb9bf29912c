"""Finds turns by their words. A filter is a term too, so that any mix of words and filters is one intersection."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, cast, delete, func, insert, select, text
from sqlalchemy.dialects.postgresql import ARRAY
from xxhash import xxh3_64_hexdigest

from bot.oversight.index.schema import search, spans, summaries
from kb.text import HAN, folded_words, terms

LONGEST_TERM = 40
MERGED_PAGES = 500


@dataclass(frozen=True)
class Filter:
    words: str = ""
    since: date | None = None
    until: date | None = None  # that day included
    person: int | None = None
    outcome: str = ""
    rating: str = ""  # up, down or none
    variant: str = ""
    experiment: int | None = None
    any_of: Sequence[str] = ()  # terms


def tag(kind: str, *values: object) -> str:
    """A term that no word can equal."""
    return f"_{xxh3_64_hexdigest(repr((kind, *values)).encode())[:12]}"


def fact_tag(subject_id: str, value: str) -> str:
    return tag("fact", subject_id, value)


def terms_of(summary: Mapping[str, Any], words: str, facts: Iterable[Mapping[str, Any]]) -> set[str]:
    """Stems, and each Han character both alone and with its neighbour: Chinese has words of one and of two."""
    rated = [name for name, count in (("up", summary["ups"]), ("down", summary["downs"])) if count] or ["none"]
    return {
        *(term[:LONGEST_TERM] for term in terms(words)),
        *folded_words("".join(HAN.findall(words))),
        *(tag(kind, summary[kind]) for kind in ("person_id", "outcome", "variant", "experiment_id")),
        *(tag("rating", rating) for rating in rated),
        *(fact_tag(fact["subject_id"], fact["value_id"] or fact["value"]) for fact in facts),
    }


def add(connection: Connection, terms_by_turn: Mapping[int, Collection[str]]) -> None:
    form = " ".join if _is_sqlite(connection) else list
    connection.execute(insert(search), [{"rowid": turn, "terms": form(found)} for turn, found in terms_by_turn.items()])


def remove(connection: Connection, turn_ids: Collection[int]) -> None:
    connection.execute(delete(search).where(search.c.rowid.in_(turn_ids)))


def merge(connection: Connection) -> bool:
    """FTS5 keeps a deleted row's terms until its segments are merged. Does some of that; True if more may be left."""
    if not _is_sqlite(connection):
        return False
    changes = select(func.total_changes())
    before: int = connection.execute(changes).scalar_one()
    connection.execute(insert(search).values(index_search="merge", rank=-MERGED_PAGES))
    return bool(connection.execute(changes).scalar_one() - before > 1)


def find(connection: Connection, wanted: Filter, most: int, before: int | None = None) -> list[int]:
    """The ids of matching turns, newest first."""
    required = query_terms(wanted.words)
    if wanted.words and not required:
        return []
    chosen = {
        "person_id": wanted.person,
        "outcome": wanted.outcome,
        "rating": wanted.rating,
        "variant": wanted.variant,
        "experiment_id": wanted.experiment,
    }
    required |= {tag(kind, value) for kind, value in chosen.items() if value}
    if required or wanted.any_of:
        key: ColumnElement[int] = search.c.rowid
        query = select(key).where(*_matching(connection, required, wanted.any_of))
        created_at: ColumnElement[datetime] = (
            select(summaries.c.created_at).where(summaries.c.id == key).scalar_subquery()
        )
    else:
        key, query, created_at = summaries.c.id, select(summaries.c.id), summaries.c.created_at
    lowest, highest = 0, before - 1 if before else None
    if wanted.since or wanted.until:
        since, until = wanted.since or date.min, min(wanted.until or date.max, date.max - timedelta(days=1))
        span = select(func.min(spans.c.first_id), func.max(spans.c.last_id)).where(spans.c.day.between(since, until))
        lowest, last = connection.execute(span).one()
        if last is None:
            return []
        highest = last if highest is None else min(highest, last)
        query = query.where(created_at.between(datetime.combine(since, time.min), datetime.combine(until, time.max)))
    query = query.where(key >= lowest) if highest is None else query.where(key.between(lowest, highest))
    return list(connection.scalars(query.order_by(key.desc()).limit(most)))


def query_terms(words: str) -> set[str]:
    found = {term[:LONGEST_TERM] for term in terms(words)}
    alone = {word for word in folded_words(words) if HAN.match(word) and not any(word in term for term in found)}
    return found | alone


def _is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def _matching(connection: Connection, required: Collection[str], any_of: Collection[str]) -> list[Any]:
    if _is_sqlite(connection):
        # A term holds no quotation mark, so in quotes nothing in it is an operator.
        groups = [*([term] for term in required), *([any_of] if any_of else [])]
        expression = " AND ".join("(" + " OR ".join(f'"{term}"' for term in group) + ")" for group in groups)
        return [text("index_search MATCH :expression").bindparams(expression=expression)]
    tests = (("@>", required), ("&&", any_of))
    return [search.c.terms.op(operator)(cast(list(some), ARRAY(Text))) for operator, some in tests if some]
