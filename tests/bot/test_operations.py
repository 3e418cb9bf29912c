"""`twinsay backup`, `restore`, `move` and `doctor`."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import delete, insert
from typer.testing import CliRunner

from bot.cli import app
from bot.installation import open_database
from bot.settings import Settings
from bot.store import schema
from kb.errors import UserError
from tests.bot_api import TOKEN, eventually
from tests.filling import ROWS, contents, fill


def twinsay(*arguments, status=0, **environment):
    result = CliRunner().invoke(app, arguments, env=environment, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


def next_invitation(database):
    row = insert(schema.invitations).values(digest="new", role="member", expires_at=schema.now())
    with database.write() as connection:
        return connection.scalar(row.returning(schema.invitations.c.id))


def test_a_backup_restores_every_row_in_a_new_home(database):
    fill(database)
    file = Path(twinsay("backup").strip())
    twinsay("--home", "new", "restore", str(file), TWINSAY_DATABASE_URL="")

    with open_database(Settings(home="new", database_url=None)) as restored:
        assert contents(restored) == contents(database)
    assert (file.stat().st_mode & 0o777, [path.name for path in Path().glob("*twinsay*")]) == (0o600, [file.name])


async def test_backup_and_restore_while_the_bot_runs(bot, scripted):
    user = await bot.regular(1)
    await user.ask("Before")
    await asyncio.to_thread(twinsay, "backup", "then.db")
    await user.ask("After")
    user.say("Slow")
    await eventually(lambda: "Slow" in scripted.asked)
    said = await asyncio.to_thread(twinsay, "restore", "then.db", "--replace")
    scripted.release.set()
    await bot.settle()

    assert user.heard == ["Re: Before", "Re: After", "Re: Slow"]
    assert [(turn["id"], turn["question"]) for turn in bot.turns()] == [(1, "Before"), (3, "Slow")]
    with closing(sqlite3.connect(said.split()[-1].rstrip("."))) as spare:
        assert spare.execute("SELECT question FROM turn").fetchall() == [("Before",), ("After",)]


def test_what_would_lose_data_is_refused(database):
    fill(database)
    before = contents(database)
    twinsay("backup", "good.db")
    good = Path("good.db").read_bytes()
    for name, content in {
        "cut.db": good[: len(good) // 2],
        "empty.db": b"",
        "text.db": b"text" * 99,
        "newer.db": good,
    }.items():
        Path(name).write_bytes(content)
    with closing(sqlite3.connect("newer.db", isolation_level=None)) as newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")

    for arguments, complaint in {
        "backup good.db": "exists already",
        "backup missing/new.db": "Can't write",
        "restore good.db": "--replace",
        "restore missing.db --replace": "Can't restore",
        "restore newer.db --replace": "newer Twinsay",
        **{f"restore {name}.db --replace": "not a Twinsay backup" for name in ("cut", "empty", "text")},
    }.items():
        with pytest.raises(UserError, match=complaint):
            twinsay(*arguments.split())
    assert (contents(database), Path("good.db").read_bytes()) == (before, good)


def test_a_mistyped_home_gives_no_empty_backup():
    with pytest.raises(UserError, match="no installation"):
        twinsay("backup")


@pytest.mark.once
def test_move_takes_every_row_to_postgresql_and_reuses_no_id(database, postgres):
    fill(database)
    with database.write() as connection:
        connection.execute(delete(schema.invitations))
    url = postgres.url(postgres.new_database())
    assert "TWINSAY_DATABASE_URL=postgresql" in twinsay("move", url)

    with open_database(Settings(database_url=url)) as moved:
        assert contents(moved) == contents(database)
        assert next_invitation(moved) == ROWS + 1
    with pytest.raises(UserError, match="empty one"):
        twinsay("move", url)


async def test_move_refuses_to_leave_a_running_bot_behind(bot):
    await bot.regular(1)
    with pytest.raises(UserError, match="Stop it first"):
        twinsay("move", "sqlite:///elsewhere.db")


async def test_doctor_sees_a_running_bot(bot):
    await bot.regular(1)
    report = await asyncio.to_thread(twinsay, "doctor", TWINSAY_CONSOLE_PORT=bot.console.rpartition(":")[2])
    for expected in ("at the current schema", "bot processes: 1", "@twinsay_test_bot", "no owner yet", "is in use"):
        assert expected in report


async def test_doctor_names_every_fault_and_no_secret(api, tmp_path):
    api.token = "7000000001:another"
    (tmp_path / "model").mkdir()
    settings = {"TWINSAY_DATABASE_URL": "postgresql://me:hunter2@/db?host=/nowhere", "TWINSAY_MODEL": "model"}
    report = await asyncio.to_thread(twinsay, "doctor", status=1, TWINSAY_CONSOLE_PORT=str(api.port), **settings)

    failed = [line.split()[1] for line in report.splitlines() if line.startswith("FAIL")]
    assert failed == ["database:", "telegram:", "console:", "engine:"]
    assert ("hunter2" in report, TOKEN in report, (tmp_path / "home").exists()) == (False, False, False)
