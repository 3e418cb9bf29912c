"""The fields and limits of the methods that the bot calls. Unlike Telegram, this also refuses a field it lacks."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, Json, ValidationError

JsonObject = dict[str, Any]


class ApiError(Exception):
    def __init__(self, code: int, description: str, **parameters: int) -> None:
        self.code = code
        self.body: JsonObject = {"ok": False, "error_code": code, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def _message_text(text: str) -> str:
    text = re.sub(r"[\x00-\x09\x0b-\x1f]", " ", text).strip()
    if not text:
        raise ApiError(400, "Bad Request: message text is empty")
    if len(text) > 4096:
        raise ApiError(400, "Bad Request: message is too long")
    return text


def _callback_data(data: str) -> str:
    if not 1 <= len(data.encode()) <= 64:
        raise ApiError(400, "Bad Request: BUTTON_DATA_INVALID")
    return data


class Fields(BaseModel, extra="forbid"):
    pass


class Button(Fields):
    text: str = Field(min_length=1)
    callback_data: Annotated[str, AfterValidator(_callback_data)]


class Keyboard(Fields):
    inline_keyboard: list[list[Button]]


class ReplyParameters(Fields):
    message_id: int
    allow_sending_without_reply: bool = False


class LinkPreviewOptions(Fields):
    is_disabled: bool = False


class BotCommand(Fields):
    command: str = Field(pattern=r"^[a-z0-9_]{1,32}$")
    description: str = Field(min_length=1, max_length=256)


class GetUpdates(Fields):
    offset: int = 0
    limit: int = Field(default=100, ge=1, le=100)
    timeout: int = Field(default=0, ge=0)
    allowed_updates: Json[list[str]] | None = None


class ToChat(Fields):
    chat_id: int
    message_thread_id: int | None = None


class SendMessage(ToChat):
    text: Annotated[str, AfterValidator(_message_text)]
    reply_parameters: Json[ReplyParameters] | None = None
    reply_markup: Json[Keyboard] | None = None
    link_preview_options: Json[LinkPreviewOptions] | None = None


class SendChatAction(ToChat):
    action: Literal["typing"]


class AnswerCallbackQuery(Fields):
    callback_query_id: str
    text: str = Field(default="", max_length=200)


class SetMyCommands(Fields):
    commands: Json[Annotated[list[BotCommand], Field(max_length=100)]]
    language_code: str = Field(default="", pattern=r"^([a-z]{2})?$")


def checked(fields: type[Fields], form: JsonObject) -> Fields:
    try:
        return fields.model_validate(form)
    except ValidationError as error:
        problem = error.errors()[0]
        raise ApiError(400, f"Bad Request: {'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None
