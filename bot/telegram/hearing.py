"""Turns a voice message into words."""

from telegram import Bot
from telegram.error import BadRequest

from bot.telegram.events import Voice
from engine.voice import MAX_SECONDS, Transcriber

MAX_BYTES = 5 * 2**20


def is_too_long(voice: Voice) -> bool:
    return voice.seconds > MAX_SECONDS or voice.size > MAX_BYTES


async def hear(bot: Bot, transcriber: Transcriber, voice: Voice) -> str:
    """Empty if nothing could be made out. The sound is never stored."""
    try:
        file = await bot.get_file(voice.file_id)
        return await transcriber.transcribe(bytes(await file.download_as_bytearray()))
    except BadRequest:
        return ""
