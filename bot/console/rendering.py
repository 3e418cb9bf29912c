"""The templates, and how they write numbers, times and people. Whatever they are given is escaped."""

from datetime import datetime
from pathlib import Path, PureWindowsPath

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.oversight.variants import variant_of
from bot.store.people import FORGOTTEN

_FRONT_ENDS = {"ask": "twinsay ask", "evaluation": "twinsay eval", "terminal": "Terminal"}


def number(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.{1 if abs(value) >= 10 else 2}f}"


def share(value: float | None) -> str:
    return "–" if value is None else f"{value * 100:.1f}".removesuffix(".0") + "%"


def seconds(value: float | None) -> str:
    if not value:
        return "–" if value is None else "0"
    size, unit = next(
        (size, unit) for least, size, unit in ((7200, 3600, "h"), (120, 60, "min"), (1, 1, "s"), (0, 0.001, "ms"))
        if abs(value) >= least
    )  # fmt: skip
    return f"{value / size:,.{0 if abs(value / size) >= 10 else 1}f}".removesuffix(".0") + f"\u00a0{unit}"


def moment(value: datetime | None) -> str:
    return f"{value:%Y-%m-%d %H:%M}" if value else "–"


def pseudonym(person_id: int) -> str:
    return f"Person {person_id}"


def called(person_id: int, name: str, account: str) -> str:
    """For operators. Reviewers get the pseudonym."""
    if account.startswith(FORGOTTEN):
        return f"{pseudonym(person_id)} (erased)"
    return name or _FRONT_ENDS.get(account) or pseudonym(person_id)


UNITS = {"number": number, "share": share, "seconds": seconds}

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= {
    **UNITS,
    "in_unit": lambda value, unit: UNITS[unit](value),
    "moment": moment,
    "variant": variant_of,
    "pseudonym": pseudonym,
    "file_name": lambda source: PureWindowsPath(source).name,
}
TEMPLATES.globals["called"] = called
