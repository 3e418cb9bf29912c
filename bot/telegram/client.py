"""The connection to the Bot API."""

import logging
import re
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from telegram import Bot
from telegram.error import InvalidToken
from telegram.warnings import PTBDeprecationWarning

from bot.diagnostics import redact
from bot.settings import Settings
from bot.telegram.transport import Transport
from kb.errors import UserError

REJECTED_TOKEN = "Telegram rejected the token. Check TWINSAY_TELEGRAM_TOKEN against the one from @BotFather."


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Bot]:
    """Raises `UserError` unless Telegram is there and knows the token."""
    token = settings.telegram_token.get_secret_value().strip() if settings.telegram_token else ""
    if not re.fullmatch(r"[\w:-]+", token, re.ASCII):
        raise UserError("TWINSAY_TELEGRAM_TOKEN is not a bot token. One looks like 123456:ABC-def1234.")
    _quieten_library()
    api = settings.telegram_api.rstrip("/")
    transport = Transport(api)
    bot = Bot(token, f"{api}/bot", f"{api}/file/bot", request=transport, get_updates_request=transport)
    try:
        try:
            await bot.initialize()
        except InvalidToken:
            raise UserError(REJECTED_TOKEN) from None
        except Exception as error:  # whatever is at that address, it may answer anything
            cause = redact(str(error), settings).partition("\n")[0][:120]
            advice = "Check the network and TWINSAY_TELEGRAM_API."
            raise UserError(f"Can't reach Telegram at {redact(api, settings)} ({cause}). {advice}") from None
        yield bot
    finally:
        await transport.shutdown()


async def identify(settings: Settings) -> str:
    """The bot's username."""
    async with connect(settings) as bot:
        return bot.username


def start_link(username: str, code: str) -> str:
    return f"https://t.me/{username}?start={code}"


def in_seconds(period: int | timedelta) -> float:
    return period.total_seconds() if isinstance(period, timedelta) else period


def _quieten_library() -> None:
    # It logs requests' addresses, which hold the token, and their contents.
    logging.getLogger("telegram").setLevel(logging.CRITICAL)
    # See `poller` and `sending` for why we don't.
    warnings.filterwarnings("ignore", message=r"Please use 'Bot\.")
    warnings.filterwarnings("ignore", category=PTBDeprecationWarning, message=".*timedelta")
