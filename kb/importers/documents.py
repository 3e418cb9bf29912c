"""JSON and JSON Lines: parses them, and tells by their shape what they hold."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from kb import export
from kb.importers import kdconv, nested, wikidata
from kb.importers.inputs import TOO_DEEP, BadFile, Input
from kb.records import Record
from kb.values import Number

MAX_DOCUMENT_CHARS = 256 << 20

Numbered = Iterator[tuple[int, Any]]

# Fractions stay as they were written.
_DECODER = json.JSONDecoder(parse_float=Number, strict=False)
_SPACE = re.compile(r"\s*")


def read(file: Input) -> Iterator[Record]:
    lines = ((number, line) for number, line in enumerate(file.lines(), start=1) if not line.isspace())
    head = [line for _, line in zip(range(2), lines, strict=False)]
    if not head:
        return
    rest = chain(head, lines)
    if head[0][1].strip() == "[" and wikidata.is_entity(_parse_or_none(head[-1][1].rstrip().removesuffix(","))):
        next(rest)
        yield from _read_dump(file, rest)
    elif len(head) > 1 and _parse_or_none(head[0][1]) is not None:
        yield from _read_values(file, chain.from_iterable(_parse(line, number) for number, line in rest))
    else:
        yield from _read_values(file, _parse(_joined(rest), 1))


def _read_values(file: Input, values: Numbered) -> Iterator[Record]:
    number, first = next(values)
    second = next(values, None)
    values = chain([(number, first)], [second] if second else [], values)
    if first == export.HEADER:
        next(values)
        yield from _read_export(values)
    elif wikidata.entities_in(first):
        yield file.remark("Wikidata entities")
        for number, value in values:
            for entity in wikidata.entities_in(value) or [value]:
                yield from wikidata.read_entity(entity, number)
    elif not second and kdconv.is_graph(first):
        yield file.remark("KdConv's triples")
        yield from kdconv.read(first)
    else:
        yield from nested.read_lines(file, values) if second else nested.read_document(file, first)


def _read_dump(file: Input, lines: Iterator[tuple[int, str]]) -> Iterator[Record]:
    count, is_closed = 0, False
    for number, line in lines:
        is_closed = line.rstrip().endswith("]")
        for _, entity in _parse(line.rstrip().removesuffix("]").removesuffix(","), number):
            count += 1
            yield from wikidata.read_entity(entity, number)
    ending = "" if is_closed else ", cut off before its closing bracket"
    yield file.remark(f"a Wikidata dump of {count:,} entities{ending}")


def _read_export(values: Numbered) -> Iterator[Record]:
    number = 1
    for number, value in values:
        if value == export.FOOTER:
            if following := next(values, None):
                raise BadFile("there is more after the end of the export", following[0])
            return
        try:
            yield export.from_json(value)
        except ValueError as error:
            raise BadFile(str(error), number) from None
    raise BadFile("the export is cut short", number)


def _joined(lines: Iterator[tuple[int, str]]) -> str:
    parts, size, previous = [], 0, 0
    for number, line in lines:
        parts.append("\n" * (number - previous - 1) + line)
        size, previous = size + len(line), number
        if size > MAX_DOCUMENT_CHARS:
            raise BadFile(f"one JSON document may have {MAX_DOCUMENT_CHARS >> 20} million characters; use JSON Lines")
    return "".join(parts)


def _parse(text: str, number: int) -> Numbered:
    """Every value in a text that begins on this line."""
    text, end = text.rstrip(), 0
    while end < len(text):
        start = _SPACE.match(text, end).end()  # type: ignore[union-attr]
        line = number + text.count("\n", end, start)
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON at column {error.colno} ({error.msg})"
            raise BadFile(cause, line + text.count("\n", start, error.pos)) from None
        except RecursionError:
            raise BadFile(TOO_DEEP, line) from None
        except ValueError:
            raise BadFile("a number has thousands of digits", line) from None
        yield line, value
        number = line + text.count("\n", start, end)


def _parse_or_none(line: str) -> Any:
    try:
        return _DECODER.decode(line)
    except ValueError, RecursionError:
        return None
