"""JSON records of any shape. The path to a value, as words, is its property."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from kb.importers import headers
from kb.importers.fields import Field, is_empty
from kb.importers.inputs import MAX_DEPTH, TOO_DEEP, BadFile, Input
from kb.importers.rows import Row, likely_naming, plain_naming, read_rows
from kb.importers.tables import read_table
from kb.records import Record, Skipped
from kb.values import Number, clean

_LANGUAGE = re.compile(r"([a-z]{2})(?:[-_][A-Za-z]{2,4})?")
_SPOKEN = ("en", "zh")
# What APIs wrap a list of records in, and the fields of one.
_RESULTS = ("data", "items", "results", "records", "rows", "entries", "features")
_WRAPPERS = ("attributes", "fields", "properties")
_ENVELOPE = re.compile(r"[_$@].*|meta(data)?|links|pag(es?|ing|ination)|count|total|next|previous|status|ok|success")
_MAX_SUMMARY_CHARS = 40  # of one value in it


def fields_of(record: dict[str, Any]) -> list[Field]:
    """Of a record that is one entity, whatever it holds."""
    return _row(record, 0, has_parts=False).fields


def read_lines(file: Input, values: Iterator[tuple[int, Any]]) -> Iterator[Record]:
    def rows() -> Iterator[Row]:
        for number, value in values:
            if not isinstance(value, dict):
                raise BadFile("expected a record, {…}", number)
            yield _row(value, 0)

    return read_rows(file, rows(), uniform=False)


def read_document(file: Input, document: Any) -> Iterator[Record]:
    collections = list(_collections(document, [], 0))
    paths = [path for path, _ in collections]
    if isinstance(document, dict) and (rest := _beside(document, paths)):
        is_answer = any(key in _RESULTS for path in paths for key in path)
        own = {key: item for key, item in rest.items() if not (is_answer or (paths and _ENVELOPE.fullmatch(key)))}
        yield Skipped("fields that an API put around the records", len(rest) - len(own))
        if own:
            things = (item for key, item in own.items() if isinstance(item, str) and headers.THING.fullmatch(key))
            collections.insert(0, ([], [{"name": next(things, file.path.stem), **own}]))
    for path, items in collections:
        file.section = " ".join(path)
        if all(isinstance(item, list) for item in items):
            yield from read_table(file, enumerate(([*map(_text, item)] for item in items), start=1))
            continue
        if strays := sum(not isinstance(item, dict) for item in items):
            yield Skipped("values that are not records", strays)
        yield from read_rows(file, (_row(item, 0) for item in items if isinstance(item, dict)), uniform=False)


def _beside(record: dict[str, Any], paths: list[list[str]]) -> dict[str, Any]:
    """What is left of it without the lists at these paths."""
    if [] in paths:
        return {}
    below: defaultdict[str, list[list[str]]] = defaultdict(list)
    for key, *path in paths:
        below[key].append(path)
    left = {key: _beside(item, below[key]) if key in below else item for key, item in record.items()}
    return {key: item for key, item in left.items() if item != {}}


def _collections(value: Any, path: list[str], depth: int) -> Iterator[tuple[list[str], list[Any]]]:
    """The lists of records, within whatever an API wrapped them in."""
    if depth > MAX_DEPTH:
        raise BadFile(TOO_DEEP)
    if isinstance(value, list):
        if any(isinstance(item, dict | list) for item in value):
            yield path, value
    elif isinstance(value, dict) and value:
        inner = [found for key, item in value.items() for found in _collections(item, [*path, key], depth + 1)]
        is_answer = any(isinstance(value.get(key), list) for key in _RESULTS)
        if (inner or not depth) and _is_named(value) and not is_answer:
            yield path, [value]
        elif _is_keyed(value, bool(inner)):
            yield path, [{"id" if _is_named(item) else "name": key, **item} for key, item in value.items()]
        else:
            yield from inner


def _is_keyed(value: dict[str, Any], holds_lists: bool) -> bool:
    """Records by name or id, `{"Ada": {…}, "Alan": {…}}`, which unlike the parts of a wrapper have keys in common."""
    items = list(value.values())
    if not all(isinstance(item, dict) and not _translations(item) for item in items):
        return False
    return bool(items[0].keys() & items[-1].keys()) if len(items) > 1 else not holds_lists


def _is_named(record: dict[str, Any]) -> bool:
    plain = [key for key, item in record.items() if isinstance(item, str) or _translations(item)]
    return bool(likely_naming([*map(headers.words, plain)]))


def _translations(value: Any) -> list[tuple[str, str]]:
    """Of a language map, `{"en": "Copenhagen", "no": "København"}`, the languages that Twinsay speaks."""
    if not isinstance(value, dict):
        return []
    tagged = [(tag[1], text) for key, text in value.items() if (tag := _LANGUAGE.fullmatch(key))]
    if not all(_LANGUAGE.fullmatch(key) or key == "sameAs" for key in value):
        return []
    return [(language, text) for language, text in tagged if language in _SPOKEN and isinstance(text, str)]


def _text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise BadFile("a list of lists must be a table, with plain values as its cells")
    return "" if value is None else clean(value if isinstance(value, str) else str(value))


def _row(record: dict[str, Any], depth: int, *, has_parts: bool = True) -> Row:
    fields: list[Field] = []
    parts: list[tuple[str, Row]] = []

    def walk(heading: str, value: Any, depth: int, in_list: bool = False) -> None:
        if depth > MAX_DEPTH:
            raise BadFile(TOO_DEEP)
        if translations := _translations(value):
            fields.extend(Field(heading, clean(text), language) for language, text in translations)
        elif isinstance(value, list):
            for item in value:
                start = len(fields)
                walk(heading, item, depth + 1, in_list=True)
                if len(value) > 1 and (summary := _summary(heading, fields[start:])):
                    fields.append(Field(heading, summary))
        elif not isinstance(value, dict):
            fields.append(Field(heading, _text(value)))
        elif heading and {"rel", "href"} <= value.keys():
            walk(f"{heading} href", value["href"], depth + 1)
        elif heading and (amount := _amount(value)):
            fields.append(Field(heading, amount))
        elif has_parts and in_list and _is_entity(value):
            parts.append((heading, _row(value, depth + 1)))
        else:
            for key, item in value.items():
                is_wrapper = (key in _WRAPPERS and isinstance(item, dict)) or (key[:1] == "$" and len(value) == 1)
                if key != "@context":
                    walk(heading if is_wrapper else _below(heading, headers.words(key)), item, depth + 1)

    walk("", dict(record), depth)
    return Row([field for field in fields if field.heading], parts)


def _amount(record: dict[str, Any]) -> str:
    """`{"value": 2, "unit": "kg"}` is one value."""
    number, unit = record.get("value", record.get("amount")), record.get("unit", record.get("currency"))
    if len(record) == 2 and isinstance(number, int | Number) and isinstance(unit, str):
        return Number(clean(f"{number} {unit}"))
    return ""


def _summary(heading: str, fields: list[Field]) -> str:
    """One of several unnamed records, in a line. Its separate facts no longer say which price is for which size."""
    brief = [
        f"{field.heading.removeprefix(heading).strip()}: {field.text}".removeprefix(": ")
        for field in fields
        if len(field.text) <= _MAX_SUMMARY_CHARS and not is_empty(field.text)
        if not headers.HOUSEKEEPING.fullmatch(field.heading)
    ]
    return "; ".join(brief) if len({field.heading for field in fields}) > 1 and len(brief) > 1 else ""


def _is_entity(record: dict[str, Any]) -> bool:
    """Flattened, the people in a list would lose track of whose phone is whose. A bare name only points to one."""
    headings = [
        headers.words(key) for key, item in record.items() if item and (isinstance(item, str) or _translations(item))
    ]
    is_named = bool(plain_naming(headings)) or any(map(headers.LIKELY_NAME.fullmatch, headings))
    return is_named and sum(not headers.ID.fullmatch(headers.words(key)) for key in record) > 1


def _below(heading: str, key: str) -> str:
    """The name of one's manager is one's "manager", and the "prize amount" of one's "prizes" one's "prize amount"."""
    if heading and key in ("name", "label", "value"):
        return heading
    before, _, last = heading.rpartition(" ")
    is_repeated = key.partition(" ")[0] in (last, last.removesuffix("s"))
    return f"{before if is_repeated else heading} {key}".strip()
