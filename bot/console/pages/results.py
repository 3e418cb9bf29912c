"""The operator's side of review: votes, agreement, samples and appeals."""

from collections import defaultdict
from random import Random

from sqlalchemy import exists, select
from starlette.responses import Response

from bot.console.pages.listing import fresh
from bot.console.pages.review import ITEMS
from bot.console.visit import LARGEST_ID, PAGE_ROWS, Page, Visit
from bot.oversight.comparison import sampled_labels
from bot.oversight.index import search
from bot.oversight.review import labels, queue
from bot.oversight.review.criteria import OF_QUESTIONS, OF_REPLIES
from bot.oversight.schema import items, reviews, votes
from bot.quiz.appeals import settle
from bot.quiz.schema import appeals, attempts, questions

LARGEST_SAMPLE = 1000
SAMPLED_FROM = 100_000  # of the newest turns


def _results(visit: Visit) -> Response:
    """An item that the operator could still review is counted, but its vote is not shown to them."""
    newest = select(reviews.c.item_id).where(reviews.c.item_id < (visit.number("before") or LARGEST_ID)).distinct()
    is_mine = exists().where(reviews.c.item_id == items.c.id, reviews.c.account_id == visit.me.id)
    with visit.database.read() as connection:
        results = labels.results(connection)
        variants, measures = sampled_labels(connection)
        ids = connection.scalars(newest.order_by(reviews.c.item_id.desc()).limit(PAGE_ROWS)).all()
        listed = ITEMS.add_columns((is_mine | ~items.c.is_open).label("is_revealed")).where(items.c.id.in_(ids))
        rows = connection.execute(listed.order_by(items.c.id.desc())).all()
        majorities: defaultdict[int, dict[str, str | None]] = defaultdict(dict)
        for vote in connection.execute(select(votes).where(votes.c.item_id.in_(ids))):
            majorities[vote.item_id][vote.criterion] = labels.majority(vote.ballots)
    return visit.render(
        "results",
        groups={"Replies": OF_REPLIES, "Quiz questions": OF_QUESTIONS},
        results=results,
        variants=variants,
        measures=measures,
        items=rows,
        majorities=majorities,
        older=ids[-1] if len(ids) == PAGE_ROWS else 0,
    )


def _sample_size(visit: Visit) -> int:
    return visit.number("size", 1, LARGEST_SAMPLE) or 50


def sample_replies(visit: Visit, wanted: search.Filter) -> int:
    """Variants are drawn together and come in no order, so that a reviewer cannot tell them apart."""
    with fresh(visit) as connection:
        turn_ids = search.find(connection, wanted, SAMPLED_FROM)
    with visit.database.write() as connection:
        return queue.add_sample(connection, turn_ids, _sample_size(visit), Random())


def _sample(visit: Visit) -> Response:
    if visit.text("of") == "questions":
        with visit.database.write() as connection:
            count = queue.add_question_sample(connection, _sample_size(visit), Random())
    else:
        count = sample_replies(visit, search.Filter())
    return visit.go(f"/review?risk={queue.Risk.SAMPLE}", f"Drew {count:,} for review.")


def _appeals(visit: Visit) -> Response:
    shown = attempts.c.id, attempts.c.person_id, attempts.c.given, appeals.c.created_at, *questions.c["text", "answer"]
    waiting = select(*shown).select_from(appeals.join(attempts).join(questions)).where(appeals.c.upheld.is_(None))
    with visit.database.read() as connection:
        rows = connection.execute(waiting.order_by(appeals.c.id).limit(PAGE_ROWS)).all()
    return visit.render("appeals", appeals=rows)


def _settle(visit: Visit) -> Response:
    upheld = visit.text("action") == "uphold"
    with visit.database.write() as connection:
        settle(connection, visit.number("attempt") or 0, upheld)
    return visit.go(notice="Upheld: the answer counts as right." if upheld else "Rejected.")


PAGES = (
    Page("/review/results", _results, {"sample": _sample}),
    Page("/review/appeals", _appeals, {"uphold": _settle, "reject": _settle}),
)
