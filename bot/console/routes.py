"""The console as an ASGI application. Every page passes through `guards`."""

from collections.abc import Awaitable, Callable, Sequence

from starlette.applications import Starlette
from starlette.routing import BaseRoute

from bot.console.guards import guarded
from bot.console.pages import (
    assets,
    conversations,
    corrections,
    experiments,
    knowledge,
    overview,
    people,
    playground,
    results,
    review,
    settings,
    signing_in,
    turn,
)
from bot.settings import Settings
from engine.dialogue import Answerer
from kb.database import Database

PAGES = (
    *overview.PAGES,
    *conversations.PAGES,
    *turn.PAGES,
    *review.PAGES,
    *results.PAGES,
    *knowledge.PAGES,
    *corrections.PAGES,
    *experiments.PAGES,
    *people.PAGES,
    *playground.PAGES,
    *settings.PAGES,
    *signing_in.PAGES,
    *assets.PAGES,  # last, since it takes every other address
)


def console(
    database: Database,
    configured: Settings,
    answerer: Callable[[], Awaitable[Answerer]],
    extra_routes: Sequence[BaseRoute] = (),
) -> Starlette:
    """`extra_routes` are outside the sign-in and the Host check."""
    return Starlette(routes=[*extra_routes, *(guarded(page, database, configured, answerer) for page in PAGES)])
