"""Searching the log, reading a conversation, and exporting what was found."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from heapq import merge
from itertools import chain, islice
from operator import attrgetter

from sqlalchemy import select
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bot.console.pages.listing import TURNS, fresh, one, turns_newest_first
from bot.console.visit import PAGE_ROWS, Page, Visit, download
from bot.oversight import transcripts
from bot.oversight.activity import OUTCOMES
from bot.oversight.experiments import DECODINGS
from bot.oversight.index import search, upkeep
from bot.store import log
from bot.store.conversations import Place
from bot.store.schema import conversations, now, people, turns
from kb.database import Database

LONGEST_QUERY = 200
EXPORT_BATCH = 500
TURNS_AFTER_THE_CHOSEN = 20


def _filter(visit: Visit) -> search.Filter:
    return search.Filter(
        words=visit.text("q")[:LONGEST_QUERY],
        since=visit.day("since"),
        until=visit.day("until"),
        person=visit.number("person", 1),
        outcome=visit.text("outcome"),
        rating=visit.text("rating"),
        variant=visit.text("variant"),
        experiment=visit.number("experiment", 1),
    )


def _list(visit: Visit) -> Response:
    wanted = _filter(visit)
    with fresh(visit) as connection:
        found = search.find(connection, wanted, PAGE_ROWS + 1, visit.number("before"))
        rows = turns_newest_first(connection, found[:PAGE_ROWS])
        person = connection.execute(select(people).where(people.c.id == wanted.person)).first()
    return visit.render(
        "conversations",
        turns=rows,
        older=found[PAGE_ROWS - 1] if len(found) > PAGE_ROWS else 0,
        person=person,
        is_filtered=wanted != search.Filter(),
        outcomes=OUTCOMES,
        variants=DECODINGS,
    )


def _transcript(visit: Visit) -> Response:
    """A page of it: the end, or what surrounds one turn, or what comes before or after one."""
    theirs = TURNS.where(turns.c.conversation_id == visit.id())
    ids = select(turns.c.id).where(turns.c.conversation_id == visit.id())
    with visit.database.read() as connection:
        conversation = one(connection, select(conversations).where(conversations.c.id == visit.id()))
        chosen, after, last = visit.number("turn"), visit.number("after"), visit.number("before")
        if start := chosen or after:
            ahead = ids.where(turns.c.id > start).order_by(turns.c.id)
            last = connection.scalar(ahead.offset(TURNS_AFTER_THE_CHOSEN if chosen else PAGE_ROWS).limit(1))
        shown = theirs.where(turns.c.id < last) if last else theirs
        rows = connection.execute(shown.where(turns.c.id > (after or 0)).order_by(turns.c.id.desc()).limit(PAGE_ROWS))
        said = rows.all()[::-1]
        if not said:
            raise HTTPException(404)
        has_earlier = connection.scalar(ids.where(turns.c.id < said[0].id).limit(1))
        next_at = connection.scalar(select(turns.c.created_at).where(turns.c.id == last))
        place, until = Place(conversation.chat, conversation.topic), next_at or conversation.ended_at or now()
        played = transcripts.played(connection, place, said[0].created_at, until)
    return visit.render(
        "transcript",
        conversation=conversation,
        turns=said,
        events=list(merge(said, played, key=attrgetter("created_at"))),
        chosen=chosen,
        has_earlier=has_earlier,
        has_later=last,
    )


def _export(visit: Visit) -> Response:
    if (form := visit.request.path_params["form"]) not in ("jsonl", "csv"):
        raise HTTPException(404)
    lines = log.lines(_entries(visit.database, _filter(visit)), form)
    # Without the mark, Excel reads Chinese in the wrong encoding.
    chunks = iter(lambda: "".join(islice(lines, EXPORT_BATCH)).encode(errors="replace"), b"")
    return download(f"turns.{form}", chain([BOM_UTF8] if form == "csv" else [], chunks))


def _entries(database: Database, wanted: search.Filter) -> Iterator[log.Entry]:
    """Newest first. Each batch is a transaction of its own, so that a slow download holds nothing open."""
    while upkeep.catch_up(database):
        pass
    found: list[int] = []
    while True:
        with database.read() as connection:
            found = search.find(connection, wanted, EXPORT_BATCH, found[-1] if found else None)
            batch = list(log.entries(connection, turns.c.id.in_(found)))
        if not found:
            return
        yield from reversed(batch)


PAGES = (
    Page("/conversations", _list),
    Page("/conversations/export.{form}", _export),
    Page("/conversations/{id:int}", _transcript),
)
