"""Dates and amounts as people write them. What could be read in two ways is kept as the text that it is."""

import re
import unicodedata
from collections.abc import Iterable, Set
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from kb.records import Kind
from kb.text import HAN

MAX_DIGITS = 15  # a longer run of digits is a code

UNIT = re.compile(
    r"%|°[CF]?|[kcm]?m[²³23]?|[km]?g|t|lbs?|oz|ft|mi|ha|m?[lL]|km/h|mph|[kM]?Wh?|[KMGT]B|K|V|min|hrs?|[$€£¥]"
    r"|(?:year|month|week|day|hour|minute|second|mile|dollar|euro)s?|USD|EUR|GBP|CNY|RMB|JPY|CHF|CAD|AUD|HKD|INR"
    r"|[万亿]?[元人]|平方公里|平方千米|平方米|公里|千米|厘米|米|公斤|千克|克|吨|岁|小时|分钟|天"
)
MEDIA = re.compile(r"(?:https?://\S+\.(?:jpe?g|png|gif|svg|webp|tiff?|og[gav]|mp[34]|wav|webm|glb)(?:\?\S*)?)", re.I)

_CONTROLS = re.compile("\x1b\\[[\\d;]*m|[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_AMOUNT = re.compile(rf"(-?)([$€£¥]?) ?(-?)(\d(?:[\d.,' ]*\d)?)([eE][+-]\d\d?)? ?({UNIT.pattern})?")
_ACCOUNTING = re.compile(r"\(([^(),.]+[.,][\d.,]+)\)|(\d+[.,][\d.,]+)-")
_NUMBER = {
    ".": re.compile(r"(0|[1-9]\d*|[1-9]\d{0,2}([,' ])\d{3}(?:\2\d{3})*)(?:\.(?P<fraction>\d+))?"),
    ",": re.compile(r"(0|[1-9]\d*|[1-9]\d{0,2}([.' ])\d{3}(?:\2\d{3})*)(?:,(?P<fraction>\d+))?"),
}
_MIDNIGHT = r"(?:[T ]0?0:00(?::00(?:\.0+)?)?(?:Z|\+00:?00)?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})([-/.])(\d\d?)\2(\d\d?){_MIDNIGHT}")
_YEAR_MONTH = re.compile(r"(\d{4})年 ?(?:(\d\d?)月 ?(?:(\d\d?)[日号])?)?|([12]\d{3})-(0[1-9]|1[0-2])")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}){_MIDNIGHT}")
_MONTH_NAMED = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:(\d\d?)(?:st|nd|rd|th|\.)?(?: of)?[ /-])?"
    r"([a-z]{3,9})\.?(?: (\d\d?)(?:st|nd|rd|th)?)?,?[ /-](\d{4})"
)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905


class Number(str):
    """Digits that the file's format marks as a number, so that its point is a decimal one."""


class Value(NamedTuple):
    text: str
    kind: Kind
    qualifier: str = ""


class Habits(NamedTuple):
    """How a column is written, where its own values show it."""

    decimal_mark: str | None = None
    day_first: bool | None = None

    @classmethod
    def of(cls, texts: Iterable[str], usual: Habits | None = None) -> Habits:
        """`usual` decides what the texts say nothing about."""
        marks: set[str] = set()
        orders: set[bool] = set()
        for text in map(_plain, texts):
            if len(amounts := _amounts(text)) == 1:
                marks.update(amounts)
            if len(dates := _dates_year_last(text)) == 1:
                orders.update(dates)
        mark, order = usual or cls()
        return cls(_agreed(marks or {mark}), _agreed(orders or {order}))


def _agreed[T](votes: Set[T]) -> T | None:
    return next(iter(votes)) if len(votes) == 1 else None


def clean(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text if isinstance(text, Number) else text.strip()
    return unicodedata.normalize("NFC", _CONTROLS.sub("", text)).replace("\xa0", " ").strip()


def with_unit(text: str | None, kind: int | None, qualifier: str) -> str:
    """A stored value as people write it."""
    if not text or kind != Kind.QUANTITY:
        return text or ""
    return qualifier + text if qualifier in ("$", "£", "¥") and text[0] != "-" else f"{text} {qualifier}".strip()


def language_of(text: str) -> str:
    return "zh" if HAN.search(text) else ""


def readings(text: str, habits: Habits) -> set[Value]:
    """None for words, one for a clear date or amount, and two for 01/02/2024 or 1.234 where no habit decides."""
    if isinstance(text, Number):
        habits = Habits(decimal_mark=".")
    text = _plain(text)
    if day := _date(text):
        return {Value(day, Kind.DATE)}
    if dates := _dates_year_last(text):
        return {dates[habits.day_first]} if habits.day_first in dates else set(dates.values())
    amounts = _amounts(text)
    return {amounts[habits.decimal_mark]} if habits.decimal_mark in amounts else set(amounts.values())


def _plain(text: str) -> str:
    """Full-width digits, typographic minus signs and narrow spaces, as ASCII."""
    if text.isascii():
        return text
    return "".join(c if c in "²³" else unicodedata.normalize("NFKC", c) for c in text[:64]).replace("−", "-")


def _amounts(text: str) -> dict[str, Value]:
    """By decimal mark."""
    found = {}
    if negative := _ACCOUNTING.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    text = re.sub(r"(?<=\d),[-–]+(?= ?\D*$)", ",00", text)  # a round price: 2,- €
    if len(text) < 64 and (amount := _AMOUNT.fullmatch(text)):
        sign, currency, later_sign, digits, exponent, unit = amount.groups("")
        for mark, pattern in _NUMBER.items():
            number = pattern.fullmatch(digits)
            if number and len(whole := re.sub(r"\D", "", number[1])) <= MAX_DIGITS and not (currency and unit):
                fraction = f".{number['fraction']}" if (number["fraction"] or "").strip("0") else ""
                exact = Decimal((sign or later_sign) + whole + fraction + exponent)
                found[mark] = Value(f"{exact:f}", Kind.QUANTITY, currency or unit)
        if "." in found and "," in digits and (currency in ("$", "£", "¥") or HAN.search(unit)):
            found.pop(",", None)  # $1,200 is never a dollar twenty
    return found


def _iso(year: str, month: str | int | None, day: str | None) -> str | None:
    """A month or day of 0 is an unknown one."""
    parts = int(year), int(month or 0), int(day or 0)
    try:
        whole = date(parts[0], parts[1] or 1, parts[2] or 1).isoformat()
    except ValueError:
        return None
    return whole[: 4 if not parts[1] else 7 if not parts[2] else 10]


def _date(text: str) -> str | None:
    if match := _YEAR_FIRST.fullmatch(text):
        return _iso(match[1], match[3], match[4])
    if match := _YEAR_MONTH.fullmatch(text):
        return _iso(match[1] or match[4], match[2] or match[5], match[3])
    if match := _MONTH_NAMED.fullmatch(text.lower()):
        month = next((number for number, name in enumerate(_MONTHS, 1) if name.startswith(match[2])), None)
        return _iso(match[4], month, match[1] or match[3]) if month else None
    return None


def _dates_year_last(text: str) -> dict[bool, Value]:
    """By whether the day is read first, as it always is between dots."""
    if not (match := _YEAR_LAST.fullmatch(text)):
        return {}
    first, separator, second, year = match.groups()
    dates = {True: _iso(year, second, first), False: None if separator == "." else _iso(year, first, second)}
    return {day_first: Value(day, Kind.DATE) for day_first, day in dates.items() if day}
