"""What a reviewer sees. No name, variant, trace or other reviewer's label is ever passed to these templates."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, func, select
from starlette.responses import Response

from bot.console.accounts import Access
from bot.console.pages.listing import AnyRow, fresh, one
from bot.console.visit import LARGEST_ID, PAGE_ROWS, Page, Visit
from bot.oversight.review import labels, queue
from bot.oversight.review.criteria import OF_QUESTIONS, OF_REPLIES
from bot.oversight.review.queue import Risk
from bot.oversight.schema import items, reviews
from bot.quiz.schema import appeals, attempts, questions
from bot.store import conversations
from bot.store.schema import turns

SHOWN_EXCHANGES = 5

ITEMS = (
    select(
        *items.c["id", "risk", "reviews", "turn_id", "question_id"],
        turns.c.person_id,
        func.coalesce(turns.c.question, questions.c.text).label("asked"),
        func.coalesce(turns.c.text, questions.c.answer).label("said"),
    )
    .outerjoin(turns, turns.c.id == items.c.turn_id)
    .outerjoin(questions, questions.c.id == items.c.question_id)
)


def _risk(visit: Visit) -> Risk | None:
    return Risk(visit.number("risk", 1, max(Risk)) or 0) or None


def _in_order(connection: Connection, ids: Sequence[int]) -> list[AnyRow]:
    return sorted(connection.execute(ITEMS.where(items.c.id.in_(ids))), key=lambda item: ids.index(item.id))


def _queue(visit: Visit) -> Response:
    with fresh(visit) as connection:
        waiting = _in_order(connection, queue.waiting(connection, visit.me.id, PAGE_ROWS, _risk(visit)))
        counts = queue.counts(connection, visit.me.id)
    return visit.render("queue", items=waiting, counts=counts, chosen=_risk(visit), risks=list(Risk), older=0)


def _mine(visit: Visit) -> Response:
    mine = reviews.c.account_id == visit.me.id, reviews.c.id < (visit.number("before") or LARGEST_ID)
    with visit.database.read() as connection:
        given = connection.execute(select(reviews).where(*mine).order_by(reviews.c.id.desc()).limit(PAGE_ROWS)).all()
        labelled = _in_order(connection, [review.item_id for review in given])
    return visit.render(
        "my_labels", rows=list(zip(labelled, given, strict=True)), older=given[-1].id if len(given) == PAGE_ROWS else 0
    )


def _item(visit: Visit) -> Response:
    with visit.database.read() as connection:
        item = one(connection, ITEMS.where(items.c.id == visit.id()))
        own = labels.own(connection, item.id, visit.me.id)
        context = _of_reply(connection, item.turn_id) if item.turn_id else _of_question(connection, item.question_id)
    is_full = item.reviews >= labels.MOST_REVIEWERS and not own
    return visit.render("item", item=item, own=own or {}, is_full=is_full, risk=Risk(item.risk), **context)


def _of_reply(connection: Connection, turn_id: int) -> dict[str, Any]:
    question = conversations.question_of(connection, turn_id)
    earlier = [(exchange.question, exchange.reply) for exchange in question.history] if question else []
    facts = connection.scalar(select(turns.c.facts).where(turns.c.id == turn_id))
    return {"criteria": OF_REPLIES, "earlier": earlier[-SHOWN_EXCHANGES:], "facts": facts, "appealed": ()}


def _of_question(connection: Connection, question_id: int) -> dict[str, Any]:
    question = one(connection, select(questions).where(questions.c.id == question_id))
    before = questions.c.quiz_id == question.quiz_id, questions.c.position < question.position
    earlier = select(questions.c.text, questions.c.answer).where(*before).order_by(questions.c.position)
    appealed = select(attempts.c.person_id, attempts.c.given).join(appeals).where(attempts.c.question_id == question_id)
    return {
        "criteria": OF_QUESTIONS,
        "earlier": connection.execute(earlier).all(),
        "facts": [question.fact],
        "appealed": connection.execute(appealed).all(),
    }


def _label(visit: Visit) -> Response:
    with visit.database.write() as connection:
        one(connection, select(items.c.id).where(items.c.id == visit.id()))
        is_change = labels.own(connection, visit.id(), visit.me.id)
        labels.give(connection, visit.id(), visit.me.id, {name: visit.text(name) for name in visit.form})
    return visit.go("/review/mine", "Changed.") if is_change else _next(visit, "Saved.")


def _next(visit: Visit, notice: str = "") -> Response:
    """With `skip`, the one after that item."""
    skipped = visit.number("skip")
    with fresh(visit) as connection:
        waiting = queue.waiting(connection, visit.me.id, 1000 if skipped else 1, _risk(visit))
    if skipped in waiting:
        waiting = waiting[waiting.index(skipped) + 1 :]
    if not waiting:
        return visit.go(visit.link("/review", skip=None), f"{notice} That was the last one.".strip())
    return visit.go(visit.link(f"/review/{waiting[0]}", skip=None), notice)


PAGES = (
    Page("/review", _queue, access=Access.REVIEWER),
    Page("/review/mine", _mine, access=Access.REVIEWER),
    Page("/review/next", _next, access=Access.REVIEWER),
    Page("/review/{id:int}", _item, {"label": _label}, access=Access.REVIEWER),
)
