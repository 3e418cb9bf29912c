"""Rewrites the list of commands in docs/settings.md from the commands themselves."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from bot.cli import app

PAGE = Path(__file__).parents[1] / "docs/settings.md"
MARK = "<!-- From here on, written by `python -m scripts.write_reference`. -->\n"


def current_page() -> str:
    by_hand = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return by_hand + MARK + "".join(_sections(get_command(app), "twinsay"))


def _sections(command: Any, name: str) -> Iterator[str]:
    subcommands = getattr(command, "commands", {})
    if command.params or not subcommands:
        arguments = [_spelling(parameter) for parameter in command.params if _is_argument(parameter)]
        yield f"\n### `{' '.join([name, *arguments])}`\n\n{command.help}\n"
        if rows := [_row(parameter) for parameter in command.params if parameter.help or not _is_argument(parameter)]:
            yield f"\n| | Meaning |\n| --- | --- |\n{''.join(rows)}"
    for subname, subcommand in subcommands.items():
        yield from _sections(subcommand, f"{name} {subname}")


def _is_argument(parameter: Any) -> bool:
    return not parameter.opts[0].startswith("-")


def _spelling(parameter: Any) -> str:
    if not _is_argument(parameter):
        return ", ".join(parameter.opts + parameter.secondary_opts)
    name = parameter.name.upper() + ("…" if parameter.nargs < 0 else "")
    return name if parameter.required else f"[{name}]"


def _row(parameter: Any) -> str:
    notes = [parameter.help, parameter.default and f"Default: {parameter.default}."]
    return f"| `{_spelling(parameter)}` | {' '.join(filter(None, notes))} |\n"


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
