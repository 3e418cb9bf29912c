"""All that stands between a request and a page: the Host check, the sign-in, roles, CSRF and the content policy."""

import hmac
import inspect
import ipaddress
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from urllib.parse import quote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from bot.console import accounts
from bot.console.accounts import Access
from bot.console.visit import Handler, Page, Visit
from bot.settings import Settings
from bot.store.invitations import digest
from bot.store.transactions import UNAVAILABLE, read
from engine.dialogue import Answerer
from kb.database import Database
from kb.errors import UserError

# A stranger gets one too, which no session matches. The sign-in form's CSRF token is made from it.
COOKIE = "twinsay_session"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_PROBLEMS = {
    403: "Your account can't open this page.",
    404: "There is nothing at this address. It may have been erased.",
    413: "That is more than this form takes.",
    503: "The database is not answering. Try again shortly.",
}


def guarded(page: Page, database: Database, settings: Settings, answerer: Callable[[], Awaitable[Answerer]]) -> Route:
    async def endpoint(request: Request) -> Response:
        if not _is_ours(request.headers.get("host", ""), settings):
            return PlainTextResponse("Unknown host. To serve the console under it, set TWINSAY_CONSOLE_URL.", 400)
        token = request.cookies.get(COOKIE) or secrets.token_urlsafe(32)
        visit = Visit(request, database, settings, answerer, None, digest(f"csrf {token}"))
        try:
            visit.account = await read(database, accounts.signed_in, token)
            response = await _serve(page, visit)
        except HTTPException as refusal:
            problem = _PROBLEMS.get(refusal.status_code) if refusal.detail.istitle() else None
            response = visit.render("problem", refusal.status_code, problem=problem or refusal.detail)
        except UserError as error:
            response = visit.render("problem", 400, problem=str(error))
        except UNAVAILABLE:
            response = visit.render("problem", 503, problem=_PROBLEMS[503])
        finally:
            await request.close()
        if COOKIE not in request.cookies:
            keep_token(response, settings, token)
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return Route(page.path, endpoint, methods=["GET", "POST"], max_body_size=page.most_bytes)


def keep_token(response: Response, settings: Settings, token: str) -> Response:
    is_secure = (settings.console_url or "").startswith("https:")
    seconds = int(accounts.SESSION_LIFETIME.total_seconds())
    response.set_cookie(COOKIE, token, max_age=seconds, secure=is_secure, httponly=True, samesite="lax")
    return response


async def _serve(page: Page, visit: Visit) -> Response:
    """No body is read until its sender is known to be allowed here."""
    request = visit.request
    if page.access and not visit.account:
        return visit.go(f"/sign-in?next={quote(visit.link(), safe='')}")
    if page.access is Access.OPERATOR and visit.me.role != Access.OPERATOR:
        if page.path == "/" and request.method == "GET":
            return visit.go("/review")
        raise HTTPException(403)
    if request.method != "POST":
        return await _call(page.show, visit)
    if not _is_from_here(request, visit.settings):
        raise HTTPException(403, "That form was sent from another site.")
    form = await request.form(max_files=1, max_fields=50)
    if not hmac.compare_digest(str(form.get("csrf")).encode(errors="replace"), visit.csrf.encode()):
        raise HTTPException(403, "That form is out of date. Go back, reload the page and send it again.")
    visit.form = form
    if not (action := page.actions.get(visit.text("action"))):
        raise UserError("This page has no such action.")
    try:
        return await _call(action, visit)
    except UserError as error:
        visit.error = str(error)
        response = await _call(page.show, visit)
        if isinstance(error, accounts.TooManyAttempts):
            response.status_code = 429
        return response


async def _call(handler: Handler, visit: Visit) -> Response:
    result = handler(visit) if inspect.iscoroutinefunction(handler) else await run_in_threadpool(handler, visit)
    return result if isinstance(result, Response) else await result


def _is_ours(host: str, settings: Settings) -> bool:
    """Against DNS rebinding, which needs a name. A bare address will do where the console listens beyond loopback."""
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname
        if name and name in ("localhost", settings.console_host.lower(), urlsplit(settings.console_url or "").hostname):
            return "@" not in host
        return ipaddress.ip_address(name or "").is_loopback or settings.console_host in ("0.0.0.0", "::")
    return False


def _is_from_here(request: Request, settings: Settings) -> bool:
    """Cookies are shared between a host's ports, so the token alone would trust whatever else runs on localhost."""
    if site := request.headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    origin = request.headers.get("origin")
    return not origin or origin.partition("://")[2] in (
        request.headers["host"],
        urlsplit(settings.console_url or "").netloc or None,
    )
