"""The style sheet and its companions, and the page for an unknown address."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from bot.console.visit import Page, Visit

_FOLDER = Path(__file__).parent.with_name("static")
_TYPES = {"console.css": "text/css", "console.js": "text/javascript", "icon.svg": "image/svg+xml"}


def _asset(visit: Visit) -> Response:
    if (name := visit.request.path_params["name"]) not in _TYPES:
        raise HTTPException(404)
    return FileResponse(_FOLDER / name, media_type=_TYPES[name], headers={"Cache-Control": "private, max-age=600"})


def _unknown(_: Visit) -> Response:
    raise HTTPException(404)


PAGES = (Page("/static/{name}", _asset, access=None), Page("/{rest:path}", _unknown))
