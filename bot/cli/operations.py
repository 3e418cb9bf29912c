"""`twinsay backup`, `restore`, `move` and `doctor`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer
from pydantic import SecretStr

from bot.installation import database_file, open_database
from bot.progress import import_progress
from bot.settings import Settings
from kb.errors import UserError


def backup(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="A new file, or a folder. Left out: this folder.")] = None,
) -> None:
    """Write the whole installation to one file. The bot may be running."""
    from bot.backups import back_up

    file = file or Path()
    file = file / _dated("twinsay") if file.is_dir() else file
    with open_database(_existing(context.obj)) as database, import_progress() as progress:
        back_up(database, file, progress)
    print(file)


def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="What `twinsay backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Also if the installation holds data.")] = False,
) -> None:
    """Put a backup's contents into this installation. The bot may be running."""
    from bot import backups

    spare = context.obj.home.expanduser() / _dated("before-restore")
    with open_database(context.obj) as database, import_progress() as progress:
        was_used = backups.restore(database, file, spare if replace else None, progress)
    print(f"Restored {file}." + (f" What was here before is in {spare}." if was_used else ""))


def move(
    context: typer.Context,
    url: Annotated[str, typer.Argument(help="An empty database, as in postgresql://USER@HOST/NAME.")],
) -> None:
    """Copy the whole installation to another database, such as PostgreSQL."""
    from bot import backups

    there = context.obj.model_copy(update={"database_url": SecretStr(url)})
    with open_database(_existing(context.obj)) as source, open_database(there, "the address") as target:
        with import_progress() as progress:
            rows = backups.move(source, target, progress)
        print(f"Copied {rows:,} rows. The old database is unchanged. To use the new one, set:")
        print(f"TWINSAY_DATABASE_URL={target.engine.url.render_as_string(hide_password=True)}")


def doctor(context: typer.Context) -> None:
    """Check the settings, the database, Telegram and the model, and say what to mend."""
    from bot.doctor import examine

    has_failed = False
    for subject, finding in examine(context.obj):
        print(f"{finding.level:4}  {subject}: {finding.text}", flush=True)
        has_failed |= finding.level == "FAIL"
    raise typer.Exit(has_failed)


def _existing(settings: Settings) -> Settings:
    """A mistyped home must not yield an empty backup."""
    if not settings.database_url and not database_file(settings).exists():
        raise UserError(f"There is no installation in {settings.home}. Check TWINSAY_HOME.")
    return settings


def _dated(name: str) -> str:
    return f"{name}-{datetime.now(UTC):%Y%m%d-%H%M%S}.db"
