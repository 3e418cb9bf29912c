"""Retention, the digest, and the console's own accounts."""

from starlette.responses import Response

from bot.console import accounts
from bot.console.accounts import Access
from bot.console.visit import Page, Visit
from bot.oversight import digest, options
from bot.oversight.options import Option
from bot.store import people
from bot.store.schema import now
from kb.errors import UserError

LONGEST_RETENTION = 36_500


def _show(visit: Visit, link: str = "") -> Response:
    with visit.database.read() as connection:
        return visit.render(
            "settings",
            retention=options.get(connection, Option.RETENTION),
            hour=digest.hour(connection),
            has_owner=people.has_owner(connection),
            accounts=accounts.every(connection),
            link=link,
            days=accounts.SENT_LINK_LIFETIME.days,
        )


def _retention(visit: Visit) -> Response:
    days = visit.number("days", 1, LONGEST_RETENTION)
    if days and not visit.text("sure"):
        raise UserError("Tick the box to confirm that older conversations are to be erased.")
    with visit.database.write() as connection:
        options.put(connection, Option.RETENTION, days)
    return visit.go(notice=f"Conversations are erased after {days:,} days." if days else "Conversations are kept.")


def _digest(visit: Visit) -> Response:
    with visit.database.write() as connection:
        digest.set_hour(connection, visit.number("hour", 0, 23), now())
    return visit.go(notice="Saved.")


def _link(visit: Visit) -> Response:
    role = Access.OPERATOR if visit.text("role") == Access.OPERATOR else Access.REVIEWER
    with visit.database.write() as connection:
        path = accounts.issue_link(connection, role, visit.text("name") or None, accounts.SENT_LINK_LIFETIME)
    return _show(visit, (visit.settings.console_url or str(visit.request.base_url)).rstrip("/") + path)


def _close(visit: Visit) -> Response:
    if visit.number("account") == visit.me.id:
        raise UserError("Another operator has to close your account.")
    with visit.database.write() as connection:
        accounts.close(connection, visit.number("account") or 0)
    return visit.go(notice="Closed. Their labels stay, and unused links to the console no longer work.")


PAGES = (Page("/settings", _show, {"retention": _retention, "digest": _digest, "link": _link, "close": _close}),)
