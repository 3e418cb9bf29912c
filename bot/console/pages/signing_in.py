"""Signing in and out, by password or by one-time link."""

import re

from starlette.exceptions import HTTPException
from starlette.responses import Response

from bot.console import accounts
from bot.console.accounts import Access
from bot.console.guards import COOKIE, keep_token
from bot.console.visit import Page, Visit


def _secret(visit: Visit, name: str) -> str:
    return str(visit.form.get(name, "")).encode(errors="replace").decode()


def _sign_in(visit: Visit) -> Response:
    token = accounts.sign_in(visit.database, visit.text("name"), _secret(visit, "password"), visit.client)
    onward = visit.text("next")
    is_here = re.fullmatch(r"/(?![/\\])[!-~]*", onward)
    return keep_token(visit.go(onward if is_here else "/"), visit.settings, token)


def _invitation(visit: Visit) -> Response:
    """Looking does not spend the link: a chat's preview looks first."""
    with visit.database.read() as connection:
        link = accounts.find_link(connection, visit.request.path_params["code"])
    if not link:
        raise HTTPException(410, "This link has expired or was already used. `twinsay console-link` prints a new one.")
    return visit.render("join", link=link, shortest=accounts.SHORTEST_PASSWORD)


def _join(visit: Visit) -> Response:
    code = visit.request.path_params["code"]
    token = accounts.join(visit.database, code, visit.text("name"), _secret(visit, "password"))
    return keep_token(visit.go("/"), visit.settings, token)


def _change_password(visit: Visit) -> Response:
    current, new = _secret(visit, "current"), _secret(visit, "password")
    token = accounts.change_password(visit.database, visit.me, current, new, visit.client)
    return keep_token(visit.go(notice="Changed. Your other sessions are signed out."), visit.settings, token)


def _sign_out(visit: Visit) -> Response:
    with visit.database.write() as connection:
        accounts.sign_out(connection, visit.request.cookies[COOKIE])
    return visit.go("/sign-in", "Signed out.")


PAGES = (
    Page("/sign-in", lambda visit: visit.render("sign_in"), {"sign-in": _sign_in}, access=None),
    Page("/join/{code}", _invitation, {"join": _join}, access=None),
    Page(
        "/account",
        lambda visit: visit.render("account", shortest=accounts.SHORTEST_PASSWORD),
        {"password": _change_password, "sign-out": _sign_out},
        access=Access.REVIEWER,
    ),
)
