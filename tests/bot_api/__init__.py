"""A local Bot API server, written from Telegram's specification, and people who chat through it."""

from tests.bot_api.chats import Chatter, eventually
from tests.bot_api.rules import ApiError
from tests.bot_api.server import BOT, TOKEN, BotApi

__all__ = ["BOT", "TOKEN", "ApiError", "BotApi", "Chatter", "eventually"]
