"""The operator's log, on standard error. The token never reaches it."""

import logging

from bot.settings import Settings


def redact(text: str, settings: Settings) -> str:
    if not settings.telegram_token:
        return text
    # What comes before the colon is the bot's public id, and an address may spell the colon as %3A.
    secret = settings.telegram_token.get_secret_value().strip().rpartition(":")[2]
    return text.replace(secret, "<token>") if secret else text


class _RedactingFormatter(logging.Formatter):
    def __init__(self, settings: Settings) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._settings = settings

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record), self._settings)


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter(settings))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("bot").setLevel(logging.INFO)
