"""`twinsay run`, `chat`, `owner-link` and `logs`, as processes."""

import asyncio
import csv
import io
import json
import re
import signal
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from subprocess import PIPE

import pytest

from bot.console.server import listen
from bot.conversation.turn import ask
from bot.conversation.words import WORDS
from tests.bot_api import TOKEN, ApiError, Chatter

SECRET = TOKEN.partition(":")[2]
SCRIPTED = ("-m", "tests.bot.scripted")
REAL = ("-X", "importtime", "-c", "from bot.cli import main; main()")


@pytest.fixture(autouse=True)
def importable(monkeypatch, api):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))


@asynccontextmanager
async def started(*arguments, program=SCRIPTED):
    process = await asyncio.create_subprocess_exec(
        sys.executable, *program, *arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE
    )
    try:
        async with asyncio.timeout(60):
            yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def twinsay(*arguments, typed="", program=SCRIPTED):
    async with started(*arguments, program=program) as process:
        out, err = await process.communicate(typed.encode())
    return process.returncode, out.decode(), err.decode()


def code_in(text):
    return re.search(r"https://t\.me/twinsay_test_bot\?start=(\w+)", text)[1]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
async def test_run_prints_the_owners_link_logs_no_token_and_stops_cleanly(api, stop):
    api.faults["sendMessage"] = [
        ApiError(502, f"Cannot POST /bot{TOKEN}/sendMessage"),
        ApiError(429, "Too Many Requests: retry after 1", retry_after=1),
    ]
    owner = Chatter(api, 1)
    async with started("run") as process:
        printed = await process.stdout.readuntil(b"owner-link")
        await owner.ask(f"/start {code_in(printed.decode())}")
        await owner.ask("Hello")
        process.send_signal(stop)
        log = (await process.communicate())[1].decode()

    assert owner.heard[-1] == "Re: Hello"
    assert process.returncode == 0
    assert "Cannot POST" in log
    assert "Warning" not in log
    assert SECRET not in log
    assert "Traceback" not in log


async def test_owner_link_works_while_the_bot_runs(private_bot, api):
    _, printed, _ = await twinsay("owner-link")
    welcome = await Chatter(api, 1).ask(f"/start {code_in(printed)}")
    assert welcome["text"].startswith(WORDS["en"].now_owner)


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        ("wrong token", "rejected the token"),
        ("malformed token", "is not a bot token"),
        ("no Telegram", "Can't reach Telegram"),
        ("proxy's error", "Can't reach Telegram"),
        ("busy port", "TWINSAY_CONSOLE_PORT"),
    ],
)
async def test_a_bad_start_gives_one_line_before_the_model_is_loaded(api, monkeypatch, fault, advice):
    with listen("127.0.0.1", 0) as taken:
        match fault:
            case "wrong token":
                api.token = "7000000001:another"
            case "malformed token":
                monkeypatch.setenv("TWINSAY_TELEGRAM_TOKEN", f"token is {TOKEN}")
            case "no Telegram":
                await api.__aexit__()
            case "proxy's error":
                api.faults["getMe"] = [ApiError(502, f"Cannot POST /bot{TOKEN}/getMe\nat line 1")]
            case "busy port":
                monkeypatch.setenv("TWINSAY_CONSOLE_PORT", str(taken.getsockname()[1]))
        status, _, err = await twinsay("run", program=REAL)

    (line,) = [line for line in err.splitlines() if not line.startswith("import time:")]
    assert status == 1
    assert advice in line
    assert SECRET not in line
    assert "torch" not in imported(err)


def imported(importtime_log):
    return set(re.findall(r"^import time:.*\| +(\S+)$", importtime_log, re.MULTILINE))


async def test_light_commands_import_nothing_heavy():
    status, _, err = await twinsay("logs", "export", program=REAL)
    assert status == 0
    assert imported(err) & {"typer", "torch", "transformers", "telegram", "uvicorn"} == {"typer"}


async def test_run_without_a_token_says_how_to_get_one_and_chats(monkeypatch):
    monkeypatch.delenv("TWINSAY_TELEGRAM_TOKEN")
    status, out, err = await twinsay("run", typed="Hello\n")
    assert (status, out) == (0, "Re: Hello\n")
    assert "@BotFather" in err


async def test_chat_has_choices_why_and_new_and_survives_a_failure():
    status, out, _ = await twinsay("chat", typed="Mercury?\n2\n\n2\nFail\nWhere was she born?\n/why\n/new\n/why\n")
    lines, words = out.splitlines(), WORDS["en"]

    assert status == 0
    assert lines[:6] == ["Which Mercury?", "  1. planet", "  2. element", "Re: Mercury (Hg)", "Re: 2", words.apology]
    assert lines[-3:] == ["I took “she” to mean Marie Curie.", words.new_conversation, words.nothing_to_explain]


async def test_export_keeps_text_as_text(database, scripted):
    questions = ["=1+1", 'Two\nlines, "quoted" 法国', "Where was she born?"]
    for question in questions:
        await ask(database, scripted, question)

    turns = [json.loads(line) for line in (await twinsay("logs", "export"))[1].splitlines()]
    rows = list(csv.DictReader(io.StringIO((await twinsay("logs", "export", "--format", "csv"))[1])))

    assert [turn["question"] for turn in turns] == questions
    assert [row["question"] for row in rows] == ["'=1+1", *questions[1:]]
    assert json.loads(rows[2]["facts"])[0]["value"] == turns[2]["facts"][0]["value"] == "Warsaw"
