"""Excel workbooks. Each visible sheet is a table, and a cell is what Excel shows in it."""

import io
import re
import warnings
import zlib
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

from kb.importers.inputs import BadFile, Input
from kb.importers.tables import Line, read_table
from kb.importers.unpacking import open_zip
from kb.records import Record, Skipped
from kb.values import Number

_DAMAGED = (KeyError, IndexError, ValueError, TypeError, SyntaxError, EOFError, zlib.error)


def read(file: Input) -> Iterator[Record]:
    import openpyxl

    data = io.BytesIO(file.stream.read())
    open_zip(data).close()
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
        for sheet in book.worksheets:
            file.section = sheet.title
            if sheet.sheet_state == "visible":
                yield from read_table(file, _lines(sheet), is_grid=True)
            else:
                yield Skipped("hidden sheets")
    except BadFile as error:
        raise BadFile(f"sheet {file.section!r}, {error}") from None
    except _DAMAGED as error:
        raise BadFile(f"it is not an Excel workbook, or a damaged one ({error})") from None


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs declare them wrongly
    for number, row in enumerate(sheet.iter_rows(), start=1):
        if row:
            yield number, [*map(_shown, row)]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ", "minutes" if not value.second else "seconds")
    if isinstance(value, time):
        return value.isoformat("minutes" if not value.second else "seconds")
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    style = cell.number_format or ""
    if re.fullmatch(r"00[0\\ -]*", style) and value == int(value) >= 0:  # a postal code or a phone number
        pattern = style.replace("\\", "")
        digits = str(int(value)).zfill(pattern.count("0"))
        return pattern.replace("0", "{}").format(*digits) if len(digits) == pattern.count("0") else digits
    if style.endswith("%"):
        return Number(f"{value * 100:.15g}%")
    currency = re.search(r"[€£¥]|(?<!\[)\$", style)
    return Number((currency[0] if currency else "") + (f"{value:.15g}" if isinstance(value, float) else str(value)))
