"""Finds the table in a sheet: its header under any titles, and then its rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, zip_longest
from operator import itemgetter

from kb.importers import headers
from kb.importers.fields import Field, is_empty
from kb.importers.inputs import BadFile, Input
from kb.importers.rows import Row, read_rows, read_triples
from kb.records import Record, Skipped
from kb.values import UNIT, clean

Line = tuple[int, list[str]]  # its number, and its cells

_SAMPLE_LINES = 100
_FIGURE = re.compile(r"(?![12]\d{3}$)[-+]?\d[\d.,/: -]*")  # but a year can head a column
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+\.[\w.]+")


def read_table(file: Input, lines: Iterable[Line], *, is_grid: bool = False) -> Iterator[Record]:
    """In a grid, a cell beyond the header is a note in the margin. In text, it means that its row has slipped."""
    cleaned = ((number, [clean(cell) for cell in cells]) for number, cells in lines)
    tables = 0
    for _, table in groupby(_by_table(cleaned), key=itemgetter(0)):
        tables += 1
        yield from _read_one(file, (line for _, line in table), is_grid)
    if not tables:
        yield Skipped("empty tables")


def _by_table(lines: Iterable[Line]) -> Iterator[tuple[int, Line]]:
    """The filled lines, each with its table's number. Another table begins with a header of its own after a gap."""
    table, has_header, is_after_gap = 0, False, False
    for number, cells in lines:
        if _is_blank(cells):
            is_after_gap = True
            continue
        if sum(map(bool, cells)) > 1:
            if (is_after_gap or not has_header) and _is_plainly_header(cells):
                table, has_header = table + has_header, True
            is_after_gap = False
        yield table, (number, cells)


def _is_plainly_header(cells: list[str]) -> bool:
    first = headers.words(next(filter(None, cells)))
    is_naming = any(pattern.fullmatch(first) for pattern in (headers.NAME, headers.THING))
    return is_naming and not any(re.search(r"\d|:$", cell) for cell in cells)


def _read_one(file: Input, filled: Iterator[Line], is_grid: bool) -> Iterator[Record]:
    sample = list(islice(filled, _SAMPLE_LINES))
    start = _header_index([cells for _, cells in sample])
    if start:
        yield Skipped("rows above the header", start)
    (number, header), *body = sample[start:]
    if not _has_name_heading(header[:1]) and _is_triple(header, [cells for _, cells in body]):
        whole = _fitted(chain(sample[start:], filled), 3, is_grid)
        yield from read_triples(file, ((subject, prop, value) for subject, prop, value, *_ in whole))
        return
    if value := next((cell for cell in header if _FIGURE.fullmatch(cell) or _ADDRESS.fullmatch(cell)), None):
        raise BadFile(f"expected a header that names the columns, but found {value!r}", number)
    # A heading that is merged over both rows stands in both.
    second_row = [
        "" if low == top else low for top, low in zip_longest(header, body[0][1] if body else [], fillvalue="")
    ]
    if has_second_row := bool(body) and _continues_header(header, second_row):
        del body[0]
    headings = _headings(header, second_row if has_second_row else [])
    if not headings[0] and any(cells[0] and not cells[0].isdigit() for _, cells in body):
        headings[0] = "name" if not any(map(headers.NAME.fullmatch, headings)) else ""
    unheaded = 0

    def rows() -> Iterator[Row]:
        nonlocal unheaded
        for cells in _fitted(chain(body, filled), len(header), is_grid):
            if cells != header:  # as on each page of a report
                pairs = list(zip_longest(headings, cells))
                unheaded += sum(1 for heading, cell in pairs if cell and not heading)
                yield Row([Field(heading, cell) for heading, cell in pairs if heading])

    yield from read_rows(file, rows(), uniform=True)
    if unheaded:
        yield Skipped("cells in a column with no heading", unheaded)


def _is_blank(cells: list[str]) -> bool:
    """Or a rule, or a comment."""
    return all(map(is_empty, cells[1:])) and (not cells or is_empty(cells[0]) or cells[0].startswith(("# ", "```")))


def _header_index(rows: list[list[str]]) -> int:
    """The first row that reaches over the columns in use, or one just before it that is plainly a header."""
    uses = Counter(column for cells in rows for column, cell in enumerate(cells) if cell)
    used = [column for column in sorted(uses) if uses[column] > 1] or list(uses)
    for index, cells in enumerate(rows):
        headed = {column for column, cell in enumerate(cells) if cell and not cell.endswith((":", "："))}
        if len(headed) == len(cells) or len(headed) > 1:
            is_wide = len(headed) >= min(2, len(used)) and headed.issuperset(used[1:])
            if is_wide or (_has_name_heading(cells) and len(headed) > max(1, len(used) / 2)):
                return _without_figures(rows, index)
        elif len(used) == 1 and headed:
            return index
    return 0


def _without_figures(rows: list[list[str]], index: int) -> int:
    """A row with figures is a line of the title, or else data under a header that leaves some columns out."""
    if not any(map(_FIGURE.fullmatch, rows[index])):
        return index
    if index and sum(map(bool, rows[index - 1])) > 1:
        return index - 1
    return next((below for below, cells in enumerate(rows[:10]) if below > index and _has_name_heading(cells)), index)


def _has_name_heading(cells: list[str]) -> bool:
    return any(headers.NAME.fullmatch(headers.words(cell)) for cell in cells)


def _is_triple(first: list[str], rest: list[list[str]]) -> bool:
    """With no header, the first row's entity or property comes again, as a heading would not."""
    return len(first) == 3 and any(
        cells != first and (cells[0] == first[0] or cells[1:2] == first[1:2]) for cells in rest
    )


def _is_unit(cell: str) -> bool:
    return bool(UNIT.fullmatch(cell.strip("()[]")))


def _continues_header(header: list[str], cells: list[str]) -> bool:
    """With units, or with the columns under a merged heading."""
    if cells[0] or any(map(_FIGURE.fullmatch, cells)):
        return False
    fills_gaps = any(cell and not above for above, cell in zip(header, cells, strict=False))
    return fills_gaps or all(map(_is_unit, filter(None, cells)))


def _headings(header: list[str], second_row: list[str]) -> list[str]:
    pairs = zip_longest(header, second_row[: len(header)], fillvalue="")
    return [headers.words(f"{top} ({low.strip('()[]')})" if _is_unit(low) else low or top) for top, low in pairs]


def _fitted(lines: Iterable[Line], width: int, is_grid: bool) -> Iterator[list[str]]:
    for number, cells in lines:
        if any(cells[width:]) and not is_grid:
            raise BadFile(
                f"{len(cells)} cells under {width} headings; is a value with a separator in it unquoted?", number
            )
        yield cells + [""] * (width - len(cells))
