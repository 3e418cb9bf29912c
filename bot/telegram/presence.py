"""Courtesies: the command menu and "typing…". Neither is worth failing or retrying for."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from telegram import Bot
from telegram.constants import ChatAction
from telegram.error import TelegramError

from bot.conversation.commands import HANDLERS
from bot.conversation.words import WORDS

logger = logging.getLogger(__name__)

FIRST_TYPING_SECONDS = 0.1
TYPING_SECONDS = 4.5  # Telegram shows it for five


def menu() -> tuple[str, ...]:
    return tuple(name for name in HANDLERS if name != "start")


async def publish_menu(bot: Bot) -> None:
    try:
        for language, words in WORDS.items():
            # English is the menu for every language that has none of its own.
            code = None if language == "en" else language
            await bot.set_my_commands([(name, words.commands[name]) for name in menu()], language_code=code)
    except TelegramError as error:
        logger.warning("Couldn't set the command menu (%s).", error)


async def keep_typing(bot: Bot, chat_id: int, topic: int, is_overloaded: Callable[[], bool]) -> None:
    """Until it is cancelled. Under overload it is shown once, or a long queue would use up the bot's requests."""
    await asyncio.sleep(FIRST_TYPING_SECONDS)
    with suppress(TelegramError):
        while True:
            await bot.send_chat_action(chat_id, ChatAction.TYPING, message_thread_id=topic or None)
            await asyncio.sleep(TYPING_SECONDS)
            while is_overloaded():  # noqa: ASYNC110 (nothing signals its end)
                await asyncio.sleep(TYPING_SECONDS)
