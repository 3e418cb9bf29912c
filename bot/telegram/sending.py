"""One row of the outbox, as one call to the Bot API.

Results stay plain JSON: if the library failed to parse one, a message that had arrived would be sent again.
"""

from typing import Any

from telegram import Bot, InputFile
from telegram.error import BadRequest

from bot.store.outbox import Outgoing

NO_PREVIEW = {"is_disabled": True}


async def send(bot: Bot, message: Outgoing) -> dict[str, Any]:
    """Returns the message as Telegram has it. With no parse mode, nothing in a fact or a name is taken for markup."""
    rows = [[{"text": label, "callback_data": data} for label, data in row] for row in message.keyboard]
    markup = {"force_reply": True} if message.wants_reply else {"inline_keyboard": rows} if rows else None
    method, content = _content(message)
    content |= {"chat_id": message.chat_id, "reply_markup": markup}
    if message.replaces and method == "sendMessage" and not message.wants_reply and await _edit(bot, message, content):
        return {"message_id": message.replaces}
    quote = {"message_id": message.reply_to, "allow_sending_without_reply": True} if message.reply_to else None
    sent = await bot.do_api_request(
        method, content | {"message_thread_id": message.topic or None, "reply_parameters": quote}
    )
    return sent if isinstance(sent, dict) else {}


def _content(message: Outgoing) -> tuple[str, dict[str, Any]]:
    if poll := message.poll:
        return "sendPoll", {
            "question": message.text,
            "options": [{"text": label} for label in poll["options"]],
            "type": "quiz",
            "is_anonymous": False,  # or no vote would be reported
            "correct_option_ids": [poll["correct"]],
            "open_period": poll["seconds"],
        }
    if message.file is not None:
        return "sendDocument", {"document": InputFile(message.file, message.file_name), "caption": message.text}
    return "sendMessage", {"text": message.text, "link_preview_options": NO_PREVIEW}


async def _edit(bot: Bot, message: Outgoing, content: dict[str, Any]) -> bool:
    """False if it can't be edited, as when an admin has deleted it."""
    try:
        await bot.do_api_request("editMessageText", content | {"message_id": message.replaces})
    except BadRequest as refusal:
        return "not modified" in refusal.message
    return True
