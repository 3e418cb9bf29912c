"""One row of the outbox, as one call to the Bot API."""

from typing import Any

from telegram import Bot, ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, ReplyParameters

from bot.store.outbox import Outgoing


async def send(bot: Bot, message: Outgoing) -> str | None:
    """Returns a poll's id. With no parse mode, nothing in a fact or a name is taken for markup."""
    rows = [[InlineKeyboardButton(label, callback_data=data) for label, data in row] for row in message.keyboard]
    common: dict[str, Any] = {
        "message_thread_id": message.topic or None,
        "reply_parameters": ReplyParameters(message.reply_to, allow_sending_without_reply=True)
        if message.reply_to
        else None,
        "reply_markup": ForceReply() if message.wants_reply else InlineKeyboardMarkup(rows) if rows else None,
    }
    if poll := message.poll:
        sent = await bot.send_poll(
            message.chat_id,
            message.text,
            poll["options"],
            is_anonymous=False,
            type="quiz",
            correct_option_ids=[poll["correct"]],
            open_period=poll["seconds"],
            **common,
        )
        return sent.poll.id if sent.poll else None
    if message.file is not None:
        await bot.send_document(message.chat_id, message.file, message.text, filename=message.file_name, **common)
    else:
        await bot.send_message(
            message.chat_id, message.text, link_preview_options=LinkPreviewOptions(is_disabled=True), **common
        )
    return None
