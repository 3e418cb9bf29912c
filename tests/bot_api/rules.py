"""The fields and limits of the methods that the bot calls. Unlike Telegram, this also refuses a field it lacks."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, Json, ValidationError, model_validator
from starlette.datastructures import UploadFile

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


class ForceReply(Fields):
    force_reply: Literal[True]
    selective: bool = False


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


class Sending(ToChat):
    reply_parameters: Json[ReplyParameters] | None = None
    reply_markup: Json[Keyboard | ForceReply] | None = None


class SendMessage(Sending):
    text: Annotated[str, AfterValidator(_message_text)]
    link_preview_options: Json[LinkPreviewOptions] | None = None


class PollOption(Fields):
    text: str = Field(min_length=1, max_length=100)


class SendPoll(Sending):
    question: str = Field(min_length=1, max_length=300)
    options: Json[Annotated[list[PollOption], Field(min_length=1, max_length=12)]]
    type: Literal["quiz"]
    is_anonymous: bool = True
    correct_option_ids: Json[list[int]]
    open_period: int | None = Field(default=None, ge=5, le=2_628_000)

    @model_validator(mode="after")
    def _has_its_answer(self) -> Self:
        if not self.correct_option_ids or not set(self.correct_option_ids) <= set(range(len(self.options))):
            raise ApiError(400, "Bad Request: wrong correct option ID specified")
        return self


class SendDocument(Sending, arbitrary_types_allowed=True):
    document: UploadFile
    caption: str = Field(default="", max_length=1024)


class SendMessageDraft(ToChat):
    chat_id: int = Field(gt=0)
    draft_id: int = Field(gt=0)
    text: str = Field(default="", max_length=4096)


class EditMessageText(Fields):
    chat_id: int
    message_id: int
    text: Annotated[str, AfterValidator(_message_text)]
    reply_markup: Json[Keyboard] | None = None
    link_preview_options: Json[LinkPreviewOptions] | None = None


class GetFile(Fields):
    file_id: str


class SetWebhook(Fields):
    url: str
    secret_token: str = Field(pattern=r"^[A-Za-z0-9_-]{1,256}$")
    allowed_updates: Json[list[str]]


class TextContent(Fields):
    message_text: Annotated[str, AfterValidator(_message_text)]
    link_preview_options: LinkPreviewOptions | None = None


class Article(Fields):
    type: Literal["article"]
    id: str = Field(min_length=1, max_length=64)
    title: str = Field(min_length=1)
    description: str = ""
    input_message_content: TextContent


class AnswerInlineQuery(Fields):
    inline_query_id: str
    results: Json[Annotated[list[Article], Field(max_length=50)]]
    cache_time: int = 300
    is_personal: bool = False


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
