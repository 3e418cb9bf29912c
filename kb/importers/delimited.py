"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from kb.importers.inputs import MAX_LINE_CHARS, BadFile, Input
from kb.importers.tables import Line, read_table
from kb.records import Record

_SAMPLE_LINES = 200


def read(file: Input) -> Iterator[Record]:
    csv.field_size_limit(MAX_LINE_CHARS)
    lines = file.lines()
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?\s*', sample[0])):
        separator, sample[0] = declared[1], "\n"
    else:
        separator = max("\t;,|", key=lambda candidate: _regularity(sample, candidate))
        if not _regularity(sample, separator)[0]:
            separator = "," if file.extension == "csv" else "\t"
    # Databases write tab-separated values without quoting, so a value may begin with a quotation mark.
    is_quoted = separator != "\t" or not any(re.search(r'(?:^|\t)"[^"\t]*"[^"\t\n]', line) for line in sample)
    yield from read_table(file, _parse(chain(sample, lines), separator, is_quoted, strict=True))


def is_tab_separated(file: Input) -> bool:
    lines = file.head().decode(file.encoding(), "replace").splitlines(keepends=True)[:_SAMPLE_LINES]
    share, _ = _regularity(lines, "\t")
    return share > 0.6 and sum("\t" in line.strip() for line in lines) >= 2


def _regularity(lines: list[str], separator: str) -> tuple[float, int]:
    """The share of rows that have the commonest number of cells above one, and that number."""
    widths: Counter[int] = Counter()
    with suppress(BadFile):
        widths.update(len(cells) for _, cells in _parse(lines, separator, True, strict=False) if "".join(cells).strip())
    return max(((rows / widths.total(), width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _parse(lines: Iterable[str], separator: str, is_quoted: bool, *, strict: bool) -> Iterator[Line]:
    quote = '"' if is_quoted else None
    trimmed = (re.sub(r'(?<=") +$', "", line) if line.endswith(" \n") else line for line in lines)
    reader = csv.reader(trimmed, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise BadFile(f"a quoted value is not closed where it should be ({error})", number) from None
