import pytest

from bot import cooperation
from bot.telegram import courier, lanes, service
from tests.bot.running import RunningBot
from tests.bot.scripted import ScriptedEngine
from tests.bot_api import TOKEN, BotApi


@pytest.fixture
def scripted():
    return ScriptedEngine()


@pytest.fixture
async def api(monkeypatch):
    """A local Telegram, which the settings point to. A request that breaks the specification fails the test."""
    async with BotApi() as api:
        monkeypatch.setenv("TWINSAY_TELEGRAM_API", api.url)
        monkeypatch.setenv("TWINSAY_TELEGRAM_TOKEN", TOKEN)
        monkeypatch.setenv("TWINSAY_CONSOLE_PORT", "0")
        yield api
    assert api.violations == []


@pytest.fixture
async def idle_bot(api, database, scripted, monkeypatch):
    """Not started yet, and with its waits shortened."""
    monkeypatch.setenv("TWINSAY_TELEGRAM_SENDS_PER_SECOND", "10000")
    monkeypatch.setenv("TWINSAY_VOICE_MODEL", "off")
    monkeypatch.setattr(cooperation, "SWEEP_SECONDS", 0.03)
    monkeypatch.setattr(courier, "PRIVATE_PACE", (1000, 1))
    monkeypatch.setattr(courier, "GROUP_PACE", (1000, 1))
    monkeypatch.setattr(lanes, "FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(service, "GRACE_SECONDS", 0.05)
    bot = RunningBot(api, database, scripted)
    yield bot
    await bot.stop()


@pytest.fixture
async def bot(idle_bot):
    """Running, and open to all."""
    idle_bot.start()
    return idle_bot


@pytest.fixture
async def private_bot(idle_bot):
    idle_bot.start(access="invite")
    return idle_bot
