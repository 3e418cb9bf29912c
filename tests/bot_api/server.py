"""Telegram's side of the Bot API, over HTTP on loopback."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Self
from uuid import uuid4

import httpx
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from bot.console.server import listen, serving
from tests.bot_api import rules
from tests.bot_api.rules import ApiError, JsonObject

TOKEN = "7000000001:not-a-real-token_0123456789abcdef"
BOT = {"id": 7000000001, "is_bot": True, "first_name": "Twinsay", "username": "twinsay_test_bot"}


@dataclass
class Chat:
    json: JsonObject
    topics: set[int] = field(default_factory=set)
    messages: dict[int, JsonObject] = field(default_factory=dict)
    from_bot: list[JsonObject] = field(default_factory=list)
    typing_in: list[int | None] = field(default_factory=list)  # the topic of each "typing…"
    drafts: list[str] = field(default_factory=list)
    edits: list[str] = field(default_factory=list)
    refusal: ApiError | None = None  # once it has blocked the bot, or was upgraded
    last_id: int = 0

    def post(self, sender: JsonObject, topic: int | None, **content: Any) -> JsonObject:
        self.last_id += 1
        if "reply_to_message" in content:
            content["reply_to_message"] = _reported(content["reply_to_message"])
        message = {"message_id": self.last_id, "date": int(time.time()), "chat": self.json, "from": sender, **content}
        if topic:
            message |= {"message_thread_id": topic, "is_topic_message": True}
        self.messages[self.last_id] = message
        return message


def _reported(message: JsonObject) -> JsonObject:
    """Of the kinds of markup, Telegram reports only an inline keyboard."""
    has_keyboard = "inline_keyboard" in (message.get("reply_markup") or {})
    return {name: value for name, value in message.items() if has_keyboard or name != "reply_markup"}


class BotApi:
    """Listens while it is entered. It can be left and entered again, as when the network fails."""

    def __init__(self) -> None:
        self.port = 0
        self.token = TOKEN
        self.webhook: rules.SetWebhook | None = None
        self.chats: dict[int, Chat] = {}
        self.unacknowledged: list[JsonObject] = []
        self.update_ids = count(1000)
        self.toasts: dict[str, str | None] = {}  # by callback query; None until it is answered
        self.inline_answers: dict[str, rules.AnswerInlineQuery] = {}
        self.on_call: Callable[[str], Awaitable[None]] | None = None  # before each; it may wait or raise
        self.on_accepted: Callable[[int, int], None] | None = None  # with a chat and its new message; it may raise
        self.files: dict[str, bytes] = {}
        self.menus: dict[str, dict[str, str]] = {}
        self.faults: dict[str, list[ApiError | None]] = defaultdict(list)  # for a method's next calls; None passes
        self.violations: list[JsonObject] = []  # requests that broke the specification
        self._allowed_updates: list[str] = []
        self._delivered = 0  # of the unacknowledged
        self._poll_ended = asyncio.Event()
        self._stack = AsyncExitStack()
        self._methods: dict[str, tuple[type[rules.Fields], Callable[[Any], Awaitable[object]]]] = {
            "getMe": (rules.Fields, self._get_me),
            "deleteWebhook": (rules.Fields, self._delete_webhook),
            "getUpdates": (rules.GetUpdates, self._get_updates),
            "sendMessage": (rules.SendMessage, self._send_message),
            "sendPoll": (rules.SendPoll, self._send_poll),
            "sendDocument": (rules.SendDocument, self._send_document),
            "sendMessageDraft": (rules.SendMessageDraft, self._send_message_draft),
            "editMessageText": (rules.EditMessageText, self._edit_message_text),
            "answerInlineQuery": (rules.AnswerInlineQuery, self._answer_inline_query),
            "getFile": (rules.GetFile, self._get_file),
            "getWebhookInfo": (rules.Fields, self._get_webhook_info),
            "setWebhook": (rules.SetWebhook, self._set_webhook),
            "sendChatAction": (rules.SendChatAction, self._send_chat_action),
            "answerCallbackQuery": (rules.AnswerCallbackQuery, self._answer_callback_query),
            "setMyCommands": (rules.SetMyCommands, self._set_my_commands),
        }

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    async def __aenter__(self) -> Self:
        listener = self._stack.enter_context(listen("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        files = Route("/file/bot{token}/{file_id}", self._download)
        app = Starlette(routes=[Route("/bot{token}/{method}", self._handle, methods=["POST"]), files])
        await self._stack.enter_async_context(serving(app, listener))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._poll_ended.set()
        await self._stack.aclose()

    def push(self, **update: Any) -> JsonObject:
        """Queues an update, under the next id unless it has one."""
        (kind,) = update.keys() - {"update_id"}
        update.setdefault("update_id", next(self.update_ids))
        if not self._allowed_updates or kind in self._allowed_updates:
            self.unacknowledged.append(update)
            self._poll_ended.set()
        return update

    def upload(self, content: bytes) -> JsonObject:
        file_id = uuid4().hex
        self.files[file_id] = content
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": len(content)}

    async def push_to_webhook(self) -> list[int]:
        """Posts each waiting update once, and returns the statuses. Those that were refused go on waiting."""
        assert self.webhook
        headers, statuses = {"X-Telegram-Bot-Api-Secret-Token": self.webhook.secret_token}, []
        async with httpx.AsyncClient(trust_env=False, headers=headers) as client:
            for update in list(self.unacknowledged):
                response = await client.post(self.webhook.url, json=update)
                statuses.append(response.status_code)
                if response.is_success:
                    self.unacknowledged.remove(update)
        return statuses

    async def _download(self, request: Request) -> Response:
        is_ours = request.path_params["token"] == self.token
        return Response(self.files[request.path_params["file_id"]]) if is_ours else Response(status_code=404)

    async def _handle(self, request: Request) -> Response:
        try:
            result = await self._call(**request.path_params, form=dict(await request.form()))
        except ApiError as error:
            return Response(json.dumps(error.body), error.code, media_type="application/json")
        except ClientDisconnect:
            return Response(status_code=400)
        return Response(json.dumps({"ok": True, "result": result}), media_type="application/json")

    async def _call(self, token: str, method: str, form: JsonObject) -> object:
        if token != self.token:
            raise ApiError(401, "Unauthorized")
        if method not in self._methods:
            raise ApiError(404, "Not Found")
        fields, handler = self._methods[method]
        try:
            request = rules.checked(fields, form)
        except ApiError as violation:
            self.violations.append(violation.body)
            raise
        if self.faults[method] and (fault := self.faults[method].pop(0)):
            raise fault
        if self.on_call:
            await self.on_call(method)
        return await handler(request)

    async def _get_me(self, _: rules.Fields) -> JsonObject:
        return BOT

    async def _delete_webhook(self, _: rules.Fields) -> bool:
        self.webhook = None
        return True

    async def _get_webhook_info(self, _: rules.Fields) -> JsonObject:
        url = self.webhook.url if self.webhook else ""
        return {"url": url, "has_custom_certificate": False, "pending_update_count": len(self.unacknowledged)}

    async def _set_webhook(self, request: rules.SetWebhook) -> bool:
        self.webhook, self._allowed_updates = request, request.allowed_updates
        return True

    async def _get_updates(self, request: rules.GetUpdates) -> list[JsonObject]:
        if self.webhook:
            raise ApiError(409, "Conflict: can't use getUpdates method while webhook is active")
        if request.allowed_updates is not None:
            self._allowed_updates = request.allowed_updates
        # An update that a test has repeated has an old id, and must be delivered before it can be acknowledged.
        delivered, rest = self.unacknowledged[: self._delivered], self.unacknowledged[self._delivered :]
        is_whole = bool(delivered) and request.offset == delivered[-1]["update_id"] + 1
        kept = [] if is_whole else [update for update in delivered if update["update_id"] >= request.offset]
        self.unacknowledged, self._delivered = kept + rest, len(kept)
        self._poll_ended.set()
        ended = self._poll_ended = asyncio.Event()
        if not self.unacknowledged:
            with suppress(TimeoutError):
                await asyncio.wait_for(ended.wait(), min(request.timeout, 50))
        if ended is not self._poll_ended:
            raise ApiError(409, "Conflict: terminated by other getUpdates request")
        self._delivered = min(len(self.unacknowledged), request.limit)
        return self.unacknowledged[: request.limit]

    async def _send_message(self, request: rules.SendMessage) -> JsonObject:
        return self._post(request, text=request.text)

    async def _send_poll(self, request: rules.SendPoll) -> JsonObject:
        options = [{"persistent_id": str(n), "text": o.text, "voter_count": 0} for n, o in enumerate(request.options)]
        poll = {
            **request.model_dump(include={"question", "type", "is_anonymous", "correct_option_ids", "open_period"}),
            **dict.fromkeys(("is_closed", "allows_multiple_answers", "allows_revoting", "members_only"), False),
        }
        return self._post(request, poll=poll | {"id": uuid4().hex, "options": options, "total_voter_count": 0})

    async def _send_document(self, request: rules.SendDocument) -> JsonObject:
        file = self.upload(await request.document.read()) | {"file_name": request.document.filename}
        await request.document.close()
        return self._post(request, document=file, caption=request.caption)

    def _post(self, request: rules.Sending, **content: Any) -> JsonObject:
        chat = self._chat(request)
        if request.reply_markup:
            content["reply_markup"] = request.reply_markup.model_dump()
        if reply := request.reply_parameters:
            if reply.message_id in chat.messages:
                content["reply_to_message"] = chat.messages[reply.message_id]
            elif not reply.allow_sending_without_reply:
                raise ApiError(400, "Bad Request: message to be replied not found")
        chat.from_bot.append(chat.post(BOT, request.message_thread_id, **content))
        if self.on_accepted:
            self.on_accepted(request.chat_id, chat.last_id)
        return _reported(chat.from_bot[-1])

    async def _send_message_draft(self, request: rules.SendMessageDraft) -> bool:
        self._chat(request).drafts.append(request.text)
        return True

    async def _edit_message_text(self, request: rules.EditMessageText) -> JsonObject:
        chat = self._chat(rules.ToChat(chat_id=request.chat_id))
        message = chat.messages.get(request.message_id)
        if message is None or message["from"] != BOT:
            raise ApiError(400, "Bad Request: message to edit not found")
        markup = request.reply_markup and request.reply_markup.model_dump()
        if (message["text"], message.get("reply_markup")) == (request.text, markup):
            raise ApiError(400, "Bad Request: message is not modified")
        chat.edits.append(request.text)
        message |= {"text": request.text, "reply_markup": markup}
        return message

    async def _answer_inline_query(self, request: rules.AnswerInlineQuery) -> bool:
        self.inline_answers[request.inline_query_id] = request
        return True

    async def _get_file(self, request: rules.GetFile) -> JsonObject:
        if request.file_id not in self.files:
            raise ApiError(400, "Bad Request: invalid file_id")
        return dict.fromkeys(("file_id", "file_unique_id", "file_path"), request.file_id)

    async def _send_chat_action(self, request: rules.SendChatAction) -> bool:
        self._chat(request).typing_in.append(request.message_thread_id)
        return True

    async def _answer_callback_query(self, request: rules.AnswerCallbackQuery) -> bool:
        if self.toasts.get(request.callback_query_id, "") is not None:
            raise ApiError(400, "Bad Request: query is too old and response timeout expired or query ID is invalid")
        self.toasts[request.callback_query_id] = request.text
        return True

    async def _set_my_commands(self, request: rules.SetMyCommands) -> bool:
        self.menus[request.language_code] = {entry.command: entry.description for entry in request.commands}
        return True

    def _chat(self, request: rules.ToChat) -> Chat:
        chat = self.chats.get(request.chat_id)
        if chat is None:
            raise ApiError(400, "Bad Request: chat not found")
        if chat.refusal:
            raise chat.refusal
        if request.message_thread_id and request.message_thread_id not in chat.topics:
            raise ApiError(400, "Bad Request: message thread not found")
        return chat
