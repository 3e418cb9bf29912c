"""Excel workbooks. Each visible sheet is a table, and a cell is what Excel shows in it."""

import io
import re
import warnings
import zlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any
from zipfile import BadZipFile

from kb.importers.inputs import BadFile, Input
from kb.importers.tables import Line, read_table
from kb.importers.unpacking import open_zip
from kb.records import Record, Skipped
from kb.values import UNIT, Number

_DAMAGED = (KeyError, IndexError, ValueError, TypeError, SyntaxError, EOFError, zlib.error, BadZipFile)
_MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):\1(\d+)"')
_UNCOMPUTED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_SHOWN_UNIT = re.compile(r'"([^"]+)"|\[\$([^\]-]+)|([€£¥]|(?<!\[)\$)')


def read(file: Input) -> Iterator[Record]:
    import openpyxl

    data = io.BytesIO(file.stream.read())
    try:
        archive = open_zip(data)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
        for sheet in book.worksheets:
            file.section = sheet.title
            if sheet.sheet_state == "visible":
                # The streaming reader tells of neither merged cells nor formulas.
                xml = archive.read(sheet._worksheet_path)  # type: ignore[attr-defined]
                yield from read_table(file, _lines(sheet, xml), is_grid=True)
                yield Skipped("formulas with no saved result; save the file in Excel", len(_UNCOMPUTED.findall(xml)))
            else:
                yield Skipped("hidden sheets")
    except BadFile as error:
        raise BadFile(f"sheet {file.section!r}, {error}" if file.section else str(error)) from None
    except _DAMAGED as error:
        raise BadFile(f"it is not an Excel workbook, or a damaged one ({error})") from None


def _lines(sheet: Any, xml: bytes) -> Iterator[Line]:
    """A cell that is merged down a column belongs to each of its rows."""
    from openpyxl.utils import column_index_from_string

    merged: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for letters, first, last in _MERGED_DOWN.findall(xml):
        merged[int(first)].append((column_index_from_string(letters.decode()) - 1, int(last)))
    carried: dict[int, tuple[int, str]] = {}
    sheet.reset_dimensions()  # some programs declare them wrongly
    for number, row in enumerate(sheet.iter_rows(), start=1):
        cells = [*map(_shown, row)]
        carried |= {column: (last, cells[column]) for column, last in merged.get(number, ()) if column < len(cells)}
        for column, (last, text) in carried.items() if any(cells) else ():
            if number <= last:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        yield number, cells


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ", "minutes" if not value.second else "seconds")
    if isinstance(value, time):
        return value.isoformat("minutes" if not value.second else "seconds")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    style = cell.number_format or ""
    if re.fullmatch(r"00[0\\ -]*", style) and value == int(value) >= 0:  # a postal code or a phone number
        pattern = style.replace("\\", "")
        digits = str(int(value)).zfill(pattern.count("0"))
        return pattern.replace("0", "{}").format(*digits) if len(digits) == pattern.count("0") else digits
    if style.endswith("%"):
        return Number(f"{value * 100:.15g}%")
    shown = ("".join(groups).strip().replace("￥", "¥") for groups in _SHOWN_UNIT.findall(style))
    unit = next(filter(UNIT.fullmatch, shown), "")
    if isinstance(value, float) and (places := re.search(r"0\.([0#]+)(?![0#]*[E,])", style)):
        value = float(
            Decimal(f"{value:.15g}").quantize(Decimal(10) ** -len(places[1]), ROUND_HALF_UP, Context(prec=400))
        )
    return Number(f"{value:.15g} {unit}".strip() if isinstance(value, float) else f"{value} {unit}".strip())
