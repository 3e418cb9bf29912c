"""Looks an installation over, and changes nothing in it."""

import asyncio
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from huggingface_hub import try_to_load_from_cache
from sqlalchemy.exc import SQLAlchemyError
from telegram.error import TelegramError

import migrations
from bot.console.server import listen
from bot.diagnostics import redact
from bot.installation import cause_of, connect_engine, database_file, database_url
from bot.settings import Settings
from bot.store import inbox, outbox, people
from bot.store.peers import running_processes
from bot.store.schema import now
from bot.telegram.client import connect
from engine.hardware import detect_hardware
from kb.database import Database
from kb.errors import UserError
from kb.sources import live_sources

LOW_DISK_BYTES = 10**9
STALE = timedelta(minutes=5)


class Finding(NamedTuple):
    level: Literal["ok", "note", "FAIL"]
    text: str


def examine(settings: Settings) -> Iterator[tuple[str, Finding]]:
    processes: set[int] = set()
    checks: dict[str, Callable[[Settings], Iterator[Finding]]] = {
        "home": _home,
        "database": partial(_database, processes=processes),
        "telegram": _telegram,
        "console": partial(_console, processes=processes),
        "engine": _engine,
    }
    for name, check in checks.items():
        try:
            yield from ((name, finding) for finding in check(settings))
        except (UserError, OSError, ValueError, SQLAlchemyError, TelegramError) as error:
            yield name, Finding("FAIL", redact(cause_of(error), settings))


def _home(settings: Settings) -> Iterator[Finding]:
    home = settings.home.expanduser().absolute()
    nearest = next(folder for folder in (home, *home.parents) if folder.exists())
    if not nearest.is_dir():
        raise UserError(f"{nearest} is not a folder. Check TWINSAY_HOME.")
    free = shutil.disk_usage(nearest).free
    yield Finding("ok" if free >= LOW_DISK_BYTES else "FAIL", f"{home}, with {free / 1e9:.1f} GB free")
    for private in (database_file(settings), Path(".env")):
        if private.exists() and private.stat().st_mode & 0o077:
            yield Finding("note", f"other users can read {private}: chmod 600 it")


def _database(settings: Settings, processes: set[int]) -> Iterator[Finding]:
    if not settings.database_url and not database_file(settings).exists():
        yield Finding("ok", "none yet; the first start makes it")
        return
    with closing(Database(database_url(settings))) as database:
        if not migrations.is_current(database):
            yield Finding("note", "the next start upgrades its schema; keep a copy from before")
            return
        with database.read() as connection:
            version = ".".join(map(str, connection.dialect.server_version_info or ()))
            if database.is_sqlite and connection.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
                raise UserError("it is damaged; restore a backup into a new home")
            waiting = inbox.backlog(connection), outbox.backlog(connection)
            oldest, has_owner = inbox.oldest_waiting(connection), people.has_owner(connection)
        yield Finding("ok", f"{database.engine.name} {version}, at the current schema")
        if database.is_sqlite and not _has_wal_fix(sqlite3.sqlite_version_info):
            yield Finding("note", "SQLite 3.51.3 fixes a rare cause of corruption; keep backups, or upgrade it")
        sources = live_sources(database)
        yield Finding("ok" if sources else "note", f"knowledge: {sum(source.facts for source in sources):,} facts")
        processes |= running_processes(database)
        yield Finding("ok", f"bot processes: {len(processes)}; waiting: {waiting[0]} in, {waiting[1]} out")
        if processes and oldest and now() - oldest > STALE:
            yield Finding("FAIL", f"a message has waited since {oldest:%Y-%m-%d %H:%M} UTC; see the bot's log")
        if settings.telegram_token and not has_owner:
            yield Finding("note", "the bot has no owner yet: twinsay owner-link")


def _has_wal_fix(version: tuple[int, int, int]) -> bool:
    return version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45)


def _telegram(settings: Settings) -> Iterator[Finding]:
    async def ask_telegram() -> list[Finding]:
        async with connect(settings) as bot:
            me, hook = bot.bot, await bot.get_webhook_info()
        notes = {
            "privacy mode hides plain mentions in groups; /ask and replies work": not me.can_read_all_group_messages,
            "inline queries are off; send /setinline to @BotFather": not me.supports_inline_queries,
            "the webhook differs from TWINSAY_WEBHOOK_URL until the next start": hook.url
            != (settings.webhook_url or ""),
            f"the webhook's last error: {hook.last_error_message}": hook.last_error_message,
            'voice messages are not transcribed; they need pip install ".[voice]"': not settings.hears_voice,
        }
        return [Finding("ok", f"@{me.username}"), *(Finding("note", text) for text, holds in notes.items() if holds)]

    if settings.telegram_token:
        yield from asyncio.run(ask_telegram())
    else:
        yield Finding("note", "no TWINSAY_TELEGRAM_TOKEN, so `twinsay run` talks in the terminal")


def _console(settings: Settings, processes: set[int]) -> Iterator[Finding]:
    address = f"{settings.console_host}:{settings.console_port}"
    try:
        listen(settings.console_host, settings.console_port).close()
    except UserError:
        if not processes:
            raise
        yield Finding("ok", f"{address} is in use, as it should be while the bot runs")
    else:
        yield Finding("ok", f"{address} is free")


def _engine(settings: Settings) -> Iterator[Finding]:
    if settings.engine_url:
        connect_engine(settings, settings.engine_url)
        yield Finding("ok", "a replica answers, and takes the secret")
        return
    hardware = detect_hardware()
    name = settings.model or hardware.default_model
    if Path(name).is_dir() and not Path(name, "config.json").exists():
        raise UserError(f"{name} holds no config.json, so it is not a model. Check TWINSAY_MODEL.")
    is_here = Path(name).is_dir() or isinstance(try_to_load_from_cache(name, "config.json"), str)
    where = f"{name} on {hardware.device}"
    yield Finding("ok", where) if is_here else Finding("note", f"{where}; the first start downloads it")
