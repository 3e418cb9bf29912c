"""Mending the knowledge: from an entity's page, from the reply that used a fact, or from the list of gaps."""

from collections.abc import Callable

from sqlalchemy import Connection, select
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bot.console.pages.knowledge import show_entity
from bot.console.pages.listing import fresh, one, turns_newest_first
from bot.console.visit import LARGEST_ID, PAGE_ROWS, Page, Visit
from bot.oversight import changes, gaps
from bot.oversight.schema import changes as recorded
from bot.store.schema import turns
from engine.dialogue import Evidence
from kb.corrections import replace_value, set_fact, things_called, unset_fact
from kb.errors import UserError
from kb.lookup import Knowledge
from kb.model import Fact
from kb.records import handle

LISTED_GAPS = 25


def _correct(visit: Visit, work: Callable[[Connection], object]) -> int:
    """The id of the change."""
    with visit.database.write() as connection:
        with changes.recording(connection, visit.me.name) as made:
            work(connection)
        if not made:
            raise UserError("That changes nothing.")
    return made[0]


def _edit(visit: Visit, subject: str, prop: str, old: str) -> Response:
    value, action = visit.text("value"), visit.text("action")
    works: dict[str, Callable[[Connection], object]] = {
        "add": lambda connection: set_fact(connection, subject, prop, [value], add=True),
        "replace": lambda connection: replace_value(connection, subject, prop, old, value),
        "remove": lambda connection: unset_fact(connection, subject, prop, old),
    }
    return visit.go(f"/knowledge/changes/{_correct(visit, works[action])}", "Done. The next answer and quiz follow it.")


def _edit_entity(visit: Visit) -> Response:
    return _edit(visit, handle(visit.id()), visit.text("property"), visit.text("old"))


def _cited(visit: Visit) -> tuple[Evidence, int | None, Fact | None, str]:
    with visit.database.read() as connection:
        cited = one(connection, select(turns.c.facts).where(turns.c.id == visit.id())).facts
        if visit.id("index") >= len(cited):
            raise HTTPException(404)
        evidence, knowledge = Evidence(**cited[visit.id("index")]), Knowledge(connection)
        subject_id, fact = changes.cited_fact(knowledge, evidence)
        return evidence, subject_id, fact, knowledge.entity(fact.property_id).label("en") if fact else ""


def _show_cited(visit: Visit) -> Response:
    evidence, subject_id, fact, _ = _cited(visit)
    return visit.render("correct", evidence=evidence, subject_id=subject_id, stands=fact is not None)


def _edit_cited(visit: Visit) -> Response:
    _, _, fact, prop = _cited(visit)
    if not fact:
        raise UserError("The knowledge no longer holds that fact.")
    return _edit(visit, handle(fact.subject_id), prop, handle(fact.value_id) if fact.value_id else fact.text or "")


def _changes(visit: Visit) -> Response:
    listed = select(recorded).where(recorded.c.id < (visit.number("before") or LARGEST_ID))
    with visit.database.read() as connection:
        rows = connection.execute(listed.order_by(recorded.c.id.desc()).limit(PAGE_ROWS)).all()
    return visit.render("changes", changes=rows, older=rows[-1].id if len(rows) == PAGE_ROWS else 0)


def _change(visit: Visit) -> Response:
    with fresh(visit) as connection:
        change = one(connection, select(recorded).where(recorded.c.id == visit.id()))
        used, older = changes.replies_that_used(connection, change, PAGE_ROWS, visit.number("before"))
        return visit.render("change", change=change, turns=turns_newest_first(connection, used), older=older)


def _undo(visit: Visit) -> Response:
    with visit.database.write() as connection:
        changes.undo(connection, visit.id())
    return visit.go(notice="Undone.")


def _gaps(visit: Visit) -> Response:
    skip = visit.number("skip", 0, 10_000) or 0
    with fresh(visit) as connection:
        ranked = gaps.ranked(connection, LISTED_GAPS, skip)
    return visit.render("gaps", gaps=ranked, onward=skip + LISTED_GAPS if len(ranked) == LISTED_GAPS else 0)


def _fill(visit: Visit) -> Response:
    """The entity that the bot recognised, unless the operator names another. An unknown name makes a new one."""

    def fill(connection: Connection) -> None:
        knowledge, name = Knowledge(connection), visit.text("entity")
        meant = knowledge.entities([visit.number("about") or 0]).values()
        subject = next((handle(entity.id) for entity in meant if name in entity.names), name)
        is_new = not things_called(knowledge, subject)
        set_fact(connection, subject, visit.text("property"), [visit.text("value")], add=True, new=is_new)
        gaps.close(connection, visit.number("gap") or 0)

    _correct(visit, fill)
    return visit.go(notice="Added. The gap comes back if the bot declines it again.")


def _dismiss(visit: Visit) -> Response:
    with visit.database.write() as connection:
        gaps.close(connection, visit.number("gap") or 0)
    return visit.go(notice="Dismissed until it is asked again.")


PAGES = (
    Page("/knowledge/entities/{id:int}", show_entity, dict.fromkeys(("add", "replace", "remove"), _edit_entity)),
    Page("/turns/{id:int}/facts/{index:int}", _show_cited, dict.fromkeys(("replace", "remove"), _edit_cited)),
    Page("/knowledge/changes", _changes),
    Page("/knowledge/changes/{id:int}", _change, {"undo": _undo}),
    Page("/knowledge/gaps", _gaps, {"fill": _fill, "dismiss": _dismiss}),
)
