"""The local Bot API server refuses what Telegram would. The other tests lean on that."""

import json

import httpx
import pytest

from tests.bot_api import TOKEN, BotApi, Chatter

LONG_DATA = json.dumps({"inline_keyboard": [[{"text": "a", "callback_data": "法" * 22}]]})


@pytest.mark.parametrize(
    ("method", "form", "status", "description"),
    [
        ("sendMessage", {"chat_id": 1}, 400, "text: Field required"),
        ("sendMessage", {"chat_id": 1, "text": " \t"}, 400, "text is empty"),
        ("sendMessage", {"chat_id": 1, "text": "a" * 4097}, 400, "too long"),
        ("sendMessage", {"chat_id": 2, "text": "a"}, 400, "chat not found"),
        ("sendMessage", {"chat_id": 1, "text": "a", "message_thread_id": 7}, 400, "thread not found"),
        ("sendMessage", {"chat_id": 1, "text": "a", "reply_markup": LONG_DATA}, 400, "BUTTON_DATA_INVALID"),
        ("sendMessage", {"chat_id": 1, "text": "a", "reply_parameters": '{"message_id": 7}'}, 400, "replied not found"),
        ("answerCallbackQuery", {"callback_query_id": "7"}, 400, "query ID is invalid"),
        ("setMyCommands", {"commands": '[{"command": "Help", "description": "a"}]'}, 400, "command"),
        ("sendPigeon", {}, 404, "Not Found"),
    ],
)
async def test_refusals(method, form, status, description):
    async with BotApi() as api, httpx.AsyncClient(trust_env=False) as client:
        Chatter(api, 1)
        response = await client.post(f"{api.url}/bot{TOKEN}/{method}", data=form)
    assert response.status_code == status
    assert description in response.json()["description"]
