"""What a page is, and what its functions are given."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any
from urllib.parse import quote, unquote, urlencode

from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse

from bot.console.accounts import Access, Account
from bot.console.rendering import TEMPLATES
from bot.settings import Settings
from bot.store.text import storable
from engine.dialogue import Answerer
from kb.database import Database
from kb.errors import UserError

PAGE_ROWS = 50
FORM_BYTES = 2**18
LARGEST_ID = 2**63 - 1
_NOTICE_COOKIE = "twinsay_notice"


@dataclass
class Visit:
    request: Request
    database: Database
    settings: Settings
    answerer: Callable[[], Awaitable[Answerer]]
    account: Account | None
    csrf: str
    form: FormData = field(default_factory=FormData)
    error: str = ""  # why the form was refused; the page shows it with what was typed

    @property
    def me(self) -> Account:
        assert self.account, "only public pages are reached without an account"
        return self.account

    @property
    def client(self) -> str:
        return self.request.client.host if self.request.client else ""

    def id(self, name: str = "id") -> int:
        """From the path."""
        if (number := int(self.request.path_params[name])) > LARGEST_ID:
            raise HTTPException(404)
        return number

    def text(self, name: str, default: str = "") -> str:
        """From the form that was sent, or else from the query."""
        value = self.form.get(name, self.request.query_params.get(name, default))
        return "" if isinstance(value, UploadFile) else storable(value).strip()

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self.text(name).splitlines() if line.strip()]

    def number(self, name: str, least: int = 0, most: int = LARGEST_ID) -> int | None:
        if not (text := self.text(name)):
            return None
        if not (text.isascii() and text.isdigit() and len(text) < 20 and least <= int(text) <= most):
            bounds = f" from {least:,} to {most:,}" if most < LARGEST_ID else ""
            raise UserError(f"“{name.capitalize()}” must be a whole number{bounds}.")
        return int(text)

    def day(self, name: str) -> date | None:
        try:
            return date.fromisoformat(self.text(name)) if self.text(name) else None
        except ValueError:
            raise UserError(f"“{name.capitalize()}” must be a date, such as 2025-01-31.") from None

    def link(self, path: str = "", **changes: object) -> str:
        """This page's address, or another's, with this page's query changed so."""
        query = {name: value for name, value in {**self.request.query_params, **changes}.items() if value}
        return (path or quote(self.request.url.path)) + (f"?{urlencode(query)}" if query else "")

    def render(self, template: str, status: int = 200, **values: Any) -> Response:
        notice = unquote(self.request.cookies.get(_NOTICE_COOKIE, ""))
        page = TEMPLATES.get_template(f"{template}.html").render(visit=self, notice=notice, **values)
        response = HTMLResponse(page, 400 if self.error and status == 200 else status)
        if notice:
            response.delete_cookie(_NOTICE_COOKIE)
        return response

    def go(self, address: str = "", notice: str = "") -> Response:
        """By default back to this page."""
        response = RedirectResponse(address or self.link(), 303)
        if notice:
            response.set_cookie(_NOTICE_COOKIE, quote(notice[:300]), max_age=60, httponly=True)
        return response


Handler = Callable[[Visit], Response | Awaitable[Response]]


@dataclass(frozen=True)
class Page:
    """`show` answers a GET. A POST goes to the action that its form names, and back to `show` if that refuses it."""

    path: str
    show: Handler
    actions: Mapping[str, Handler] = field(default_factory=dict)
    access: Access | None = Access.OPERATOR  # the least role that may come; None lets strangers in
    most_bytes: int = FORM_BYTES


def download(name: str, chunks: Iterable[str | bytes]) -> Response:
    kind = "text/csv" if name.endswith(".csv") else "application/octet-stream"
    named = f'filename="{name}"' if quote(name) == name else f"filename*=utf-8''{quote(name, safe='')}"
    return StreamingResponse(chunks, headers={"Content-Disposition": f"attachment; {named}"}, media_type=kind)
