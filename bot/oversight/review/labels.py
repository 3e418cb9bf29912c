"""Reviewers' labels, and what they come to."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from bot.oversight.review.criteria import OF_QUESTIONS, OF_REPLIES, Criterion
from bot.oversight.schema import items, reviews, votes
from bot.oversight.statistics import Agreement, fleiss_kappa
from bot.store.upserts import upsert
from kb.errors import UserError

MOST_REVIEWERS = 3


class Result(NamedTuple):
    criterion: Criterion
    majorities: Counter[str | None]  # None where the reviewers are evenly split
    agreement: Agreement | None  # None until an item has two reviewers


@cache
def majority(ballots: str) -> str | None:
    given = ballots.split(",")
    label, count = Counter(given).most_common(1)[0]
    return label if 2 * count > len(given) else None


def own(connection: Connection, item_id: int, account_id: int) -> dict[str, str] | None:
    labels: dict[str, str] | None = connection.scalar(
        select(reviews.c.labels).where(reviews.c.item_id == item_id, reviews.c.account_id == account_id)
    )
    return labels


def give(connection: Connection, item_id: int, account_id: int, answers: Mapping[str, str]) -> None:
    """Adds this reviewer's labels, or changes them."""
    item = connection.execute(select(items).where(items.c.id == item_id)).one()
    criteria = OF_REPLIES if item.turn_id else OF_QUESTIONS
    if missing := [c.name.lower() for c in criteria if answers.get(c.key) not in {label.value for label in c.labels}]:
        raise UserError(f"Still to answer: {', '.join(missing)}.")
    if item.reviews >= MOST_REVIEWERS and not own(connection, item_id, account_id):
        raise UserError("Three others have reviewed this one already.")
    labels = {criterion.key: answers[criterion.key] for criterion in criteria}
    row = upsert(connection, reviews).values(item_id=item_id, account_id=account_id, labels=labels)
    connection.execute(row.on_conflict_do_update(index_elements=["item_id", "account_id"], set_={"labels": labels}))
    given = connection.scalars(select(reviews.c.labels).where(reviews.c.item_id == item_id)).all()
    connection.execute(
        update(items).where(items.c.id == item_id).values(reviews=len(given), is_open=len(given) < MOST_REVIEWERS)
    )
    connection.execute(delete(votes).where(votes.c.item_id == item_id))
    rows = [{"criterion": key, "ballots": ",".join(sorted(one[key] for one in given))} for key in labels]
    connection.execute(insert(votes).values(item_id=item_id), rows)


def results(connection: Connection) -> dict[str, Result]:
    """By criterion. Items with the same ballots are counted together, so this reads few rows."""
    patterns: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    alike = votes.c.criterion, votes.c.ballots
    for key, ballots, count in connection.execute(select(*alike, func.count()).group_by(*alike).order_by(*alike)):
        patterns[key][tuple(ballots.split(","))] = count
    found = {}
    for criterion in (*OF_REPLIES, *OF_QUESTIONS):
        majorities: Counter[str | None] = Counter()
        for ballots, count in patterns[criterion.key].items():
            majorities[majority(",".join(ballots))] += count
        found[criterion.key] = Result(criterion, majorities, fleiss_kappa(patterns[criterion.key]))
    return found
