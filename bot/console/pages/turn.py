"""One turn: its trace, a replay beside it, and saving it as a case."""

from sqlalchemy import delete, select
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bot.console.pages.listing import TURNS, one
from bot.console.visit import LARGEST_ID, PAGE_ROWS, Page, Visit, download
from bot.oversight import cases
from bot.oversight.experiments import DECODINGS
from bot.oversight.schema import cases as saved
from bot.store import conversations
from bot.store.schema import turns
from bot.store.transactions import read
from engine.dialogue import Reply
from kb.errors import UserError


def _show(visit: Visit, replayed: Reply | None = None) -> Response:
    with visit.database.read() as connection:
        turn = one(connection, TURNS.where(turns.c.id == visit.id()))
        question = conversations.question_of(connection, turn.id)
        answers = connection.scalar(select(saved.c.answers).where(saved.c.turn_id == turn.id))
    # Where a fact was read backwards, the answer is the end that the question did not name.
    stated = [f["subject"] if f["value"] in turn.question else f["value"] for f in turn.facts]
    return visit.render(
        "turn",
        turn=turn,
        question=question,
        replayed=replayed,
        decodings=DECODINGS,
        is_saved=answers is not None,
        answers=list(dict.fromkeys(stated)) if answers is None else answers,
    )


async def _replay(visit: Visit) -> Response:
    """With today's knowledge. It is not logged."""
    if not (question := await read(visit.database, conversations.question_of, visit.id())):
        raise HTTPException(404)
    if visit.text("decoding") not in DECODINGS:
        raise UserError("Choose a decoder.")
    answerer = await visit.answerer()
    reply = await answerer.answer(question.model_copy(update={"decoding": visit.text("decoding")}))
    return await run_in_threadpool(_show, visit, reply)


def _save_case(visit: Visit) -> Response:
    with visit.database.write() as connection:
        one(connection, select(turns.c.id).where(turns.c.id == visit.id()))
        cases.save(connection, visit.id(), visit.lines("answers"))
    return visit.go(notice="Saved as a case. Download it under Knowledge, Cases.")


def _cases(visit: Visit) -> Response:
    listed = select(saved, turns.c.question).join(turns).where(saved.c.id < (visit.number("before") or LARGEST_ID))
    with visit.database.read() as connection:
        rows = connection.execute(listed.order_by(saved.c.id.desc()).limit(PAGE_ROWS)).all()
    return visit.render("cases", cases=rows, older=rows[-1].id if len(rows) == PAGE_ROWS else 0)


def _remove_case(visit: Visit) -> Response:
    with visit.database.write() as connection:
        connection.execute(delete(saved).where(saved.c.id == visit.number("case")))
    return visit.go(notice="Removed.")


PAGES = (
    Page("/turns/{id:int}", _show, {"replay": _replay, "save-case": _save_case}),
    Page("/knowledge/cases", _cases, {"remove": _remove_case}),
    Page("/knowledge/cases.jsonl", lambda visit: download("cases.jsonl", cases.lines(visit.database))),
)
