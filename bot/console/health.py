"""`/health` for a supervisor or a load balancer, and `/metrics` for Prometheus."""

from collections.abc import Callable

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bot.metrics import Metrics
from bot.store import inbox, outbox
from bot.store.transactions import UNAVAILABLE, is_writable, read
from kb.database import Database


def health_routes(database: Database, metrics: Metrics, checks: Callable[[], dict[str, bool]]) -> list[Route]:
    async def examine() -> tuple[dict[str, bool], dict[str, int] | None]:
        try:
            waiting = await read(database, _waiting)
        except UNAVAILABLE:
            waiting = None
        return {"database": waiting is not None and is_writable(database), **checks()}, waiting

    async def health(_: Request) -> Response:
        passed, waiting = await examine()
        ok = all(passed.values())
        return JSONResponse({"ok": ok, **passed, "waiting": waiting}, status_code=200 if ok else 503)

    async def prometheus(_: Request) -> Response:
        passed, waiting = await examine()
        for check, ok in passed.items():
            metrics.healthy.labels(check).set(ok)
        for queue, count in (waiting or {}).items():
            metrics.waiting.labels(queue).set(count)
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return [Route("/health", health), Route("/metrics", prometheus)]


def _waiting(connection: Connection) -> dict[str, int]:
    return {"inbox": inbox.backlog(connection), "outbox": outbox.backlog(connection)}
