"""What waits for review, the riskiest first."""

from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from random import Random
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, exists, func, select, update

from bot.oversight.schema import items, reviews
from bot.oversight.variants import is_evaluated, variant_of
from bot.quiz.schema import appeals, attempts, questions
from bot.store.upserts import upsert

LOW_CONFIDENCE = 0.75
RECENT_QUESTIONS = 2000


class Risk(IntEnum):
    NONE = 0
    SAMPLE = 1
    LOW_CONFIDENCE = 2
    REFUSED_SENTENCE = 3
    QUIZ_APPEAL = 4
    THUMBS_DOWN = 5

    @property
    def label(self) -> str:
        return {Risk.NONE: "Withdrawn", Risk.SAMPLE: "Random sample"}.get(self) or (
            self.name.replace("_", " ").capitalize()
        )


def risk_of(turn: Row[*tuple[Any, ...]]) -> Risk:
    answered = turn.outcome == "answered"
    if is_evaluated(variant_of(turn.trace)):  # a reason would hint at the system
        return Risk.NONE
    if turn.downs:
        return Risk.THUMBS_DOWN
    if any(tried["fault"] for tried in turn.trace.get("attempts", ())):
        return Risk.REFUSED_SENTENCE
    if answered and any(plan.get("confidence", 1) < LOW_CONFIDENCE for plan in turn.trace.get("questions", ())):
        return Risk.LOW_CONFIDENCE
    return Risk.NONE


def set_risks(connection: Connection, by_turn: Mapping[int, Risk], may_have_fallen: bool) -> None:
    _put(connection, [{"turn_id": turn, "risk": risk} for turn, risk in by_turn.items() if risk], "turn_id", "risk")
    if may_have_fallen and (safe := [turn for turn, risk in by_turn.items() if not risk]):
        theirs = items.c.turn_id.in_(safe)
        connection.execute(delete(items).where(theirs, ~items.c.sampled, items.c.reviews == 0))
        connection.execute(update(items).where(theirs).values(risk=Risk.NONE))
        connection.execute(update(items).where(theirs, items.c.sampled).values(risk=Risk.SAMPLE))


def add_sample(connection: Connection, turn_ids: Iterable[int], size: int, random: Random) -> int:
    """Puts `size` of these turns, drawn at random, before the reviewers. Returns how many that were."""
    return _add_sample(connection, "turn_id", list(turn_ids), size, random)


def add_question_sample(connection: Connection, size: int, random: Random) -> int:
    recent = select(questions.c.id).where(questions.c.asked_at.is_not(None)).order_by(questions.c.id.desc())
    return _add_sample(
        connection, "question_id", connection.scalars(recent.limit(RECENT_QUESTIONS)).all(), size, random
    )


def _lacking_item(question_id: ColumnElement[int], risk: Risk) -> ColumnElement[bool]:
    return ~exists().where(items.c.question_id == question_id, items.c.risk >= risk)


_RISKY_QUESTIONS: dict[Risk, Select[int]] = {
    Risk.REFUSED_SENTENCE: select(questions.c.id).where(
        questions.c.id > select(func.max(questions.c.id) - RECENT_QUESTIONS).correlate(None).scalar_subquery(),
        questions.c.asked_at.is_not(None),
        questions.c.wording == "fallback",
        _lacking_item(questions.c.id, Risk.REFUSED_SENTENCE),
    ),
    Risk.QUIZ_APPEAL: select(attempts.c.question_id)
    .join(appeals)
    .where(appeals.c.upheld.is_(None), _lacking_item(attempts.c.question_id, Risk.QUIZ_APPEAL)),
}


def has_risky_questions(connection: Connection) -> bool:
    return any(connection.scalar(query.limit(1)) for query in _RISKY_QUESTIONS.values())


def add_risky_questions(connection: Connection) -> None:
    for risk, query in _RISKY_QUESTIONS.items():
        rows = [{"question_id": question, "risk": risk} for question in set(connection.scalars(query))]
        _put(connection, rows, "question_id", "risk")


def waiting(connection: Connection, account_id: int, most: int, risk: Risk | None = None) -> list[int]:
    """Items that this reviewer has yet to label. Of equal risks, those nearest to a full vote come first."""
    labelled = exists().where(reviews.c.item_id == items.c.id, reviews.c.account_id == account_id)
    query = select(items.c.id).where(items.c.is_open == True, ~labelled)  # noqa: E712 (so that the index is used)
    query = query.where(items.c.risk == risk) if risk else query.where(items.c.risk > Risk.NONE)
    return list(connection.scalars(query.order_by(*(c.desc() for c in items.c["risk", "reviews", "id"])).limit(most)))


def counts(connection: Connection, account_id: int) -> dict[Risk, int]:
    """How many items wait for this reviewer, by risk."""
    by_risk = select(items.c.risk, func.count()).where(items.c.is_open == True).group_by(items.c.risk)  # noqa: E712
    every = dict(connection.execute(by_risk).all())
    own = select(items.c.risk, items.c.is_open).join(reviews).where(reviews.c.account_id == account_id)
    for risk, is_open in connection.execute(own):
        every[risk] = every.get(risk, 0) - is_open
    return {risk: every.get(risk, 0) for risk in reversed(Risk) if risk}


def _add_sample(connection: Connection, key: str, ids: Collection[int], size: int, random: Random) -> int:
    drawn = random.sample(sorted(ids), min(size, len(ids)))
    _put(connection, [{key: one, "risk": Risk.SAMPLE, "sampled": True} for one in drawn], key, "sampled")
    connection.execute(update(items).where(items.c[key].in_(drawn), items.c.risk == Risk.NONE).values(risk=Risk.SAMPLE))
    return len(drawn)


def _put(connection: Connection, rows: list[dict[str, Any]], key: str, changed: str) -> None:
    if rows:
        row = upsert(connection, items)
        connection.execute(row.on_conflict_do_update(index_elements=[key], set_={changed: row.excluded[changed]}), rows)
