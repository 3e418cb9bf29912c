"""One heading and one cell, as records. Tables, triples and JSON all come through here."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from kb.importers import headers
from kb.importers.inputs import Input
from kb.records import EMPTY, IDS_AND_MEDIA, Abstract, Kind, Mention, Name, Record, Remark, Statement
from kb.values import MEDIA, Habits, Number, Value, clean, language_of, readings

MAX_NAME_CHARS = 200
SAMPLE_ROWS = 2000

_NO_VALUE = re.compile(r"[-–—=?]*|(?i:n/a)|null|NULL|nan|NaN|\\N|#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)")
_FORCED_TEXT = re.compile(r"""="([^"]*)"|'([+0][\d ()-]+)""")  # how Excel is made to keep a leading zero
_EXCEL_EPOCH = date(1899, 12, 30)
_YES_OR_NO = {"true": "yes", "false": "no"}


class Field(NamedTuple):
    heading: str
    text: str
    language: str = ""


def is_empty(text: str) -> bool:
    return bool(_NO_VALUE.fullmatch(text))


class _Column:
    def __init__(self, heading: str, sample: list[str], usual: Habits) -> None:
        self.label, self.unit = headers.without_unit(heading)
        built_in = (key for key, pattern in headers.BUILT_IN.items() if pattern.fullmatch(heading))
        self.key = next(built_in, f"property:{self.label}")
        self.is_link = self.is_named = self.key in headers.BUILT_IN
        self.habits = Habits.of(sample, usual)
        self.is_code = bool(headers.CODE.fullmatch(heading)) or any(re.fullmatch(r"0\d+", text) for text in sample)
        self.is_date = bool(headers.DATE.fullmatch(heading))
        self.is_year = bool(headers.YEAR.fullmatch(heading)) and not self.unit
        self.is_abstract = bool(headers.ABSTRACT.fullmatch(heading)) and not (
            sample and all(readings(text, usual) for text in sample)
        )
        self.is_alias = bool(headers.ALIAS.fullmatch(heading))
        is_slug = heading == "file name" and not any("." in text for text in sample)
        self.is_housekeeping = is_slug or bool(headers.HOUSEKEEPING.fullmatch(heading))
        self.name_in = next((tag for tag, names in headers.TRANSLATED_NAME.items() if names.fullmatch(heading)), "")
        self.unclear = self.day_number = ""  # examples, for the report

    def value(self, text: str) -> Value | None:
        if self.is_code:
            return None
        if self.is_year and re.fullmatch(r"[12]\d{3}(\.0)?", text):
            return Value(text[:4], Kind.DATE)
        if self.is_date and re.fullmatch(r"[1-6]\d{4}", text):
            self.day_number = text
            return Value((_EXCEL_EPOCH + timedelta(int(text))).isoformat(), Kind.DATE)
        if self.is_date and (compact := re.fullmatch(r"([12]\d{3})([01]\d)([0-3]\d)", text)):
            text = "-".join(compact.groups())
        possible = readings(text, self.habits)
        if len(possible) != 1:
            self.unclear = self.unclear or (text if possible else "")
            return None
        value = possible.pop()
        return value._replace(qualifier=self.unit) if value.kind is Kind.QUANTITY and not value.qualifier else value


class Columns:
    """`sample` shows how each column writes its dates and numbers, or else how the others do."""

    def __init__(self, file: Input, sample: Iterable[Field]) -> None:
        self._file = file
        self._samples: defaultdict[str, list[str]] = defaultdict(list)
        for field in sample:
            self._samples[field.heading].append(field.text)
        figures = (texts for heading, texts in self._samples.items() if not headers.CODE.fullmatch(heading))
        self._usual = Habits.of(text for texts in figures for text in texts if not isinstance(text, Number))
        self._columns: dict[str, _Column] = {}

    def records(self, subject: str, field: Field) -> Iterator[Record]:
        column = self._column(field.heading)
        for text in _items(field.text):
            language = field.language or language_of(text)
            if is_empty(text):
                yield EMPTY
            elif column.is_housekeeping or MEDIA.fullmatch(text):
                yield IDS_AND_MEDIA
            elif column.is_abstract:
                yield Abstract(subject, text, language)
            else:
                yield from self._name(column)
                yield from _fact(subject, column, _YES_OR_NO.get(text.lower(), text), language)

    def link(self, subject: str, heading: str, other: str) -> Iterator[Record]:
        column = self._column(heading)
        yield from self._name(column)
        yield Statement(subject, column.key, other, Kind.ENTITY)

    def remarks(self) -> Iterator[Remark]:
        for column in self._columns.values():
            if column.day_number:
                yield self._file.remark(f"took {column.day_number} in {column.label!r} for Excel's number of a day")
        if unclear := [f"{column.unclear} in {column.label!r}" for column in self._columns.values() if column.unclear]:
            yield self._file.remark(f"kept as written, since they can be read in two ways: {', '.join(unclear[:5])}")

    def _column(self, heading: str) -> _Column:
        if heading not in self._columns:
            self._columns[heading] = _Column(heading, self._samples[heading], self._usual)
        return self._columns[heading]

    @staticmethod
    def _name(column: _Column) -> Iterator[Name]:
        if not column.is_named:
            column.is_named = True
            yield Name(column.key, column.label, language_of(column.label))


def _fact(subject: str, column: _Column, text: str, language: str) -> Iterator[Record]:
    if forced := _FORCED_TEXT.fullmatch(text):
        text = forced[1] or forced[2]
        yield Statement(subject, column.key, text, Kind.TEXT, language) if text else EMPTY
    elif column.is_link:
        yield Statement(subject, column.key, text, Kind.ENTITY)
    elif value := column.value(text):
        yield Statement(subject, column.key, *value)
    elif len(text) > MAX_NAME_CHARS or not any(map(str.isalpha, text)):
        yield Statement(subject, column.key, text, Kind.TEXT, language)
    else:
        if column.name_in:
            yield Name(subject, text, column.name_in)
        elif column.is_alias:
            yield from (
                Name(subject, alias, language, False) for alias in re.split(r"\s*[,;|，；、]\s*", text) if alias
            )
        yield Mention(subject, column.key, text, text, language)


def _items(text: str) -> list[str]:
    """A cell may hold a JSON list."""
    if text.startswith("[") and text.count("[") == 1 and "{" not in text:
        with suppress(ValueError):
            return [clean(i if isinstance(i, str) else json.dumps(i)) for i in json.loads(text, parse_float=Number)]
    return [text]
