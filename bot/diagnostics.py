"""The operator's log, on standard error. Neither secrets nor users' words reach it."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

from bot.settings import Settings
from kb.errors import UserError


def redact(text: str, settings: Settings) -> str:
    # What comes before the token's colon is the bot's public id, and an address may spell the colon as %3A.
    for secret in (settings.telegram_token, settings.webhook_secret, settings.engine_secret):
        if secret and (value := secret.get_secret_value().strip().rpartition(":")[2]):
            text = text.replace(value, "<token>")
    return text


def summary(error: BaseException, quotable: bool = False) -> str:
    """An error's own words may hold a user's, so they are left out unless it is of a kind that holds none."""
    if quotable or isinstance(error, UserError | OSError | ImportError):
        words = str(getattr(error, "orig", error)).partition("\n")[0]
        return f"{type(error).__name__}: {words}"
    return type(error).__name__


def _trace(error: BaseException) -> str:
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{_trace(cause) + chr(10) if cause else ''}Traceback:\n{frames}{summary(error)}"


class _Formatter(logging.Formatter):
    def __init__(self, settings: Settings, as_json: bool) -> None:
        super().__init__()
        self._settings = settings
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC)
        fields: dict[str, Any] = getattr(record, "fields", {})
        trace = {"traceback": _trace(record.exc_info[1])} if record.exc_info and record.exc_info[1] else {}
        if self._as_json:
            head = {"time": time.isoformat(timespec="milliseconds"), "level": record.levelname, "logger": record.name}
            line = json.dumps({**head, "message": record.getMessage(), **fields, **trace}, ensure_ascii=False)
        else:
            words = [f"{time.astimezone():%Y-%m-%d %H:%M:%S}", record.levelname, record.getMessage()]
            line = "\n".join([" ".join(words + [f"{k}={v}" for k, v in fields.items()]), *trace.values()])
        return redact(line, self._settings)


def start_logging(settings: Settings, as_service: bool = False) -> None:
    """Unless told otherwise, a service whose log goes to no terminal writes JSON lines."""
    as_json = settings.log_format == "json" or (
        settings.log_format == "auto" and as_service and not sys.stderr.isatty()
    )
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(settings, as_json))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("bot").setLevel(logging.INFO)
