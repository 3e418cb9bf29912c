"""A request is one JSON object. Its response is JSON lines: any number of texts so far, then a result or an error."""

from typing import Any

from pydantic import BaseModel

MAX_REQUEST_BYTES = 4 * 2**20
HEARTBEAT_SECONDS = 5.0  # an empty line, so that a machine that vanished can be told from a slow answer


class Line(BaseModel):
    text: str | None = None
    result: dict[str, Any] | None = None
    error: str | None = None  # its type alone
    advice: str | None = None  # a `UserError`'s words


class EngineUnavailable(Exception):
    """No replica took the request. The same one may succeed later."""
