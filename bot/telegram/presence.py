"""Courtesies: the command menu, "typing…" and toasts. None is worth failing or retrying for."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from telegram import Bot
from telegram.constants import ChatAction
from telegram.error import TelegramError

from bot.conversation.commands import HANDLERS
from bot.conversation.words import WORDS

logger = logging.getLogger(__name__)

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


async def answer_press(bot: Bot, query_id: str, toast: str | None) -> None:
    with suppress(TelegramError):
        await bot.answer_callback_query(query_id, toast)


@asynccontextmanager
async def typing(bot: Bot, chat_id: int, topic: int) -> AsyncIterator[None]:
    async def keep_typing() -> None:
        with suppress(TelegramError):
            while True:
                await bot.send_chat_action(chat_id, ChatAction.TYPING, message_thread_id=topic or None)
                await asyncio.sleep(TYPING_SECONDS)

    task = asyncio.create_task(keep_typing())
    try:
        yield
    finally:
        task.cancel()
