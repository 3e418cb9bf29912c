"""The people's side: what a Telegram app would send."""

import asyncio
import re
import time
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from tests.bot_api.rules import JsonObject
from tests.bot_api.server import BotApi, Chat

PATIENCE_SECONDS = 20.0


async def eventually(condition: Callable[[], object], patience: float = PATIENCE_SECONDS) -> None:
    async with asyncio.timeout(patience):
        while not condition():  # noqa: ASYNC110 (some conditions are on a database, which signals nothing)
            await asyncio.sleep(0.005)


class Chatter:
    """One person in one chat: their own with the bot, unless a group is given."""

    def __init__(
        self, api: BotApi, user_id: int, *, group: int | None = None, topic: int | None = None, language: str = "en"
    ) -> None:
        self.api = api
        self.topic = topic
        self.user = {"id": user_id, "is_bot": False, "first_name": f"User {user_id}", "language_code": language}
        chat = {"id": group, "type": "supergroup", "title": "Group"} if group else {"id": user_id, "type": "private"}
        self.chat = api.chats.setdefault(group or user_id, Chat(chat))
        if topic:
            self.chat.topics.add(topic)

    @property
    def heard(self) -> list[str]:
        return [m["poll"]["question"] if "poll" in m else m.get("text") or m["caption"] for m in self.chat.from_bot]

    def say(self, text: str, **content: Any) -> JsonObject:
        if command := re.match(r"/[\w@]+", text, re.ASCII):
            content["entities"] = [{"type": "bot_command", "offset": 0, "length": command.end()}]
        return self.send(text=text, **content)

    def send(self, **content: Any) -> JsonObject:
        """Returns the update."""
        return self.api.push(message=self.chat.post(self.user, self.topic, **content))

    def edit(self, update: JsonObject, text: str) -> None:
        self.api.push(edited_message={**update["message"], "text": text, "edit_date": int(time.time())})

    async def ask(self, text: str, patience: float = PATIENCE_SECONDS, **content: Any) -> JsonObject:
        """Says something, and returns the bot's next message in this chat."""
        before = len(self.chat.from_bot)
        self.say(text, **content)
        await eventually(lambda: len(self.chat.from_bot) > before, patience)
        return self.chat.from_bot[before]

    async def next_after(self, message: JsonObject, patience: float = PATIENCE_SECONDS) -> JsonObject:
        seen = self.chat.from_bot.index(message) + 1
        await eventually(lambda: len(self.chat.from_bot) > seen, patience)
        return self.chat.from_bot[seen]

    async def type_inline(self, text: str) -> list[str]:
        """`@bot text`. Returns the message that each result would send."""
        query_id = uuid4().hex
        self.api.push(inline_query={"id": query_id, "from": self.user, "query": text, "offset": ""})
        await eventually(lambda: query_id in self.api.inline_answers)
        return [result.input_message_content.message_text for result in self.api.inline_answers[query_id].results]

    def vote(self, message: JsonObject, label: str) -> None:
        poll = message["poll"]
        index = [option["text"] for option in poll["options"]].index(label)
        if not poll["is_anonymous"]:
            picked = {"option_ids": [index], "option_persistent_ids": [str(index)]}
            self.api.push(poll_answer={"poll_id": poll["id"], "user": self.user, **picked})

    async def press(self, message: JsonObject, label: str) -> str | None:
        """Returns the toast."""
        buttons = {b["text"]: b["callback_data"] for row in message["reply_markup"]["inline_keyboard"] for b in row}
        return await self.send_callback(message["message_id"], buttons[label])

    async def send_callback(self, message_id: int, data: str) -> str | None:
        query_id = str(len(self.api.toasts))
        self.api.toasts[query_id] = None
        message = self.chat.messages.get(message_id, {"chat": self.chat.json, "message_id": message_id, "date": 0})
        self.api.push(
            callback_query={"id": query_id, "from": self.user, "chat_instance": "1", "message": message, "data": data}
        )
        await eventually(lambda: self.api.toasts[query_id] is not None)
        return self.api.toasts[query_id]
