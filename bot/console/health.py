"""`/health`, for a supervisor or a load balancer."""

from collections.abc import Callable

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from bot.store import inbox, outbox
from bot.store.transactions import UNAVAILABLE, read
from kb.database import Database


def health_route(database: Database, checks: Callable[[], dict[str, bool]]) -> Route:
    async def health(_: Request) -> JSONResponse:
        try:
            waiting = await read(database, _waiting)
        except UNAVAILABLE:
            waiting = None
        passed = {"database": waiting is not None, **checks()}
        ok = all(passed.values())
        return JSONResponse({"ok": ok, **passed, "waiting": waiting}, status_code=200 if ok else 503)

    return Route("/health", health)


def _waiting(connection: Connection) -> dict[str, int]:
    return {"inbox": sum(inbox.backlog(connection).values()), "outbox": sum(outbox.backlog(connection).values())}
