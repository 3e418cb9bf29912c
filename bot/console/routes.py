from collections.abc import Callable

from sqlalchemy import Connection
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from bot.store import inbox, outbox
from bot.store.transactions import UNAVAILABLE, read
from kb.database import Database


def console(database: Database, is_receiving: Callable[[], bool]) -> Starlette:
    async def health(_: Request) -> JSONResponse:
        try:
            waiting = await read(database, _waiting)
        except UNAVAILABLE:
            waiting = None
        checks = {"database": waiting is not None, "telegram": is_receiving()}
        ok = all(checks.values())
        return JSONResponse({"ok": ok, **checks, "waiting": waiting}, status_code=200 if ok else 503)

    return Starlette(routes=[Route("/health", health)])


def _waiting(connection: Connection) -> dict[str, int]:
    return {"inbox": sum(inbox.backlog(connection).values()), "outbox": sum(outbox.backlog(connection).values())}
