from collections.abc import Awaitable, Callable, Sequence

from starlette.applications import Starlette
from starlette.routing import BaseRoute

from bot.settings import Settings
from engine.dialogue import Answerer
from kb.database import Database


def console(
    database: Database,
    settings: Settings,
    answerer: Callable[[], Awaitable[Answerer]],
    extra_routes: Sequence[BaseRoute] = (),
) -> Starlette:
    return Starlette(routes=extra_routes)
