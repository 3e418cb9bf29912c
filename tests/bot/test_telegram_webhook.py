import httpx
import pytest

from bot.store import inbox
from kb.errors import UserError
from tests.bot.test_telegram_faults import fail_once
from tests.bot_api import TOKEN, ApiError, Chatter, eventually


@pytest.fixture
async def hooked(idle_bot, api):
    idle_bot.start(webhook=True)
    await eventually(lambda: api.webhook)
    return idle_bot


async def test_an_update_is_acknowledged_only_once_it_is_stored(hooked, api, monkeypatch):
    user = Chatter(api, 1)
    update = user.say("One")
    fail_once(monkeypatch, inbox, "add")
    assert await api.push_to_webhook() == [503]
    api.push(**update)
    api.push(message={"text": "No chat, no date"})
    assert await api.push_to_webhook() == [200, 200, 200]
    await hooked.settle()
    assert [text.partition("\n")[0] for text in user.heard] == ["Re: One"]


async def test_only_telegram_can_post(hooked, api, scripted):
    update, secret = Chatter(api, 1).say("Forged"), api.webhook.secret_token

    async def status(given, **body):
        headers = {"X-Telegram-Bot-Api-Secret-Token": given} if given else {}
        async with httpx.AsyncClient(trust_env=False) as client:
            return (await client.post(api.webhook.url, headers=headers, **body)).status_code

    assert [await status(given, json=update) for given in (None, "wrong", "é".encode())] == [403] * 3
    assert [await status(secret, content=body) for body in (b"{", b"[]", b" " * (2**20 + 1))] == [400, 200, 413]
    assert (scripted.asked, TOKEN.partition(":")[2] in secret) == ([], False)


async def test_an_address_that_telegram_refuses_stops_the_bot(idle_bot, api):
    api.faults["setWebhook"] = [ApiError(502, "Bad Gateway"), ApiError(400, "Bad Request: bad webhook: no HTTPS")]
    idle_bot.start(webhook=True)
    await eventually(idle_bot.task.done)
    with pytest.raises(UserError, match="TWINSAY_WEBHOOK_URL"):
        await idle_bot.stop()
