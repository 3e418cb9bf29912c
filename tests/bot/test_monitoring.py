import json
import logging

import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot.diagnostics import start_logging
from bot.settings import Settings
from tests.bot_api import TOKEN, ApiError, eventually


@pytest.fixture
def log(api, capsys, monkeypatch):
    """Call it to start the log. What it returns reads the lines so far."""

    def start():
        monkeypatch.setattr(logging.root, "handlers", [])
        start_logging(Settings(), as_service=True)
        return lambda: [json.loads(line) for line in capsys.readouterr().err.splitlines()]

    return start


async def test_health_reports_the_backlog_and_a_failing_telegram(bot, api, scripted):
    user = await bot.regular(1)
    await bot.settle()
    user.say("Slow")
    await eventually(lambda: scripted.asked and not api.unacknowledged)
    healthy = await bot.get("/health")
    api.faults["getUpdates"] = [ApiError(502, "Bad Gateway")] * 100
    api.push(message={})
    await eventually(lambda: len(api.faults["getUpdates"]) < 99)
    unhealthy = await bot.get("/health")

    assert (healthy.status_code, healthy.json()["waiting"]) == (200, {"inbox": 1, "outbox": 0})
    assert (unhealthy.status_code, unhealthy.json()["telegram"]) == (503, False)


async def test_metrics_count_what_happened(bot):
    user = await bot.regular(1)
    user.say("One")
    user.say("Fail")
    await bot.settle()
    families = text_string_to_metric_families((await bot.get("/metrics")).text)
    values = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}

    assert [values["twinsay_messages_total", outcome] for outcome in ("command", "answered", "failed")] == [1, 1, 1]
    assert values["twinsay_sends_total", "sent"] == values["twinsay_retries_total", "RuntimeError"] == 3
    assert (values["twinsay_waiting", "inbox"], values["twinsay_healthy", "engine"]) == (0, 1)


async def test_the_log_is_json_without_users_words_or_the_token(bot, scripted, log, monkeypatch):
    async def quote(question, on_text):
        raise KeyError(question.text)

    lines = log()
    user = await bot.regular(1)
    monkeypatch.setattr(scripted, "answer", quote)
    await user.ask("My " + "secret")
    logging.getLogger("bot").warning("POST /bot%s/getMe", TOKEN)

    entries = lines()
    assert [entry["outcome"] for entry in entries if "outcome" in entry] == ["command", "failed"]
    assert any("in quote" in entry.get("traceback", "") for entry in entries)
    assert "My secret" not in str(entries)
    assert TOKEN not in str(entries)
