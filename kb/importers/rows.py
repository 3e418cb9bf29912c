"""Rows of fields, from a table or from JSON: each is a triple, or else an entity."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from kb.importers import headers
from kb.importers.fields import SAMPLE_ROWS, Columns, Field, is_empty
from kb.importers.inputs import BadFile, Input, Keys
from kb.records import IDS_AND_MEDIA, Abstract, Name, Record, Skipped
from kb.values import language_of

_NAMELESS = Skipped("rows with no name")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|合计|总计|小计", re.IGNORECASE)
_NO_NAME = re.compile(r"[\W\d_]*|[A-Z\d\W_]*\d[A-Z\d\W_]*|[A-Z]{1,3}|\S+@\S+|\w+://\S+|.{120,}", re.DOTALL)
_DISAMBIGUATED = re.compile(r"(.+?)\[(.+)\]")  # OwnThink's 苹果[水果]


class Row(NamedTuple):
    fields: list[Field]
    parts: Sequence[tuple[str, Row]] = ()  # nested records that have names of their own

    def under(self, heading: str | None) -> list[Field]:
        return [field for field in self.fields if field.heading == heading and not is_empty(field.text)]

    def text(self, heading: str | None) -> str:
        return next((field.text for field in self.under(heading)), "")

    def name(self, naming: list[str]) -> str:
        return " ".join(filter(None, map(self.text, naming)))

    def every_field(self) -> Iterator[Field]:
        return chain(self.fields, *(part.every_field() for _, part in self.parts))


def read_rows(file: Input, rows: Iterable[Row], *, uniform: bool) -> Iterator[Record]:
    """`uniform` rows are all named by one column. Other rows may each have a name field of their own."""
    rows = iter(rows)
    sample = list(islice(rows, SAMPLE_ROWS))
    columns: defaultdict[str, list[str]] = defaultdict(list)
    for field in chain.from_iterable(row.fields for row in sample):
        columns[field.heading] += [] if is_empty(field.text) else [field.text]
    if not columns:
        return
    if not file.options.name_column and (roles := _triple_headings(list(columns))):
        if others := [heading for heading in columns if heading not in roles]:
            yield file.remark(f"left out the columns beside the triples: {', '.join(others)}")
        subject, prop, value = roles
        triples = (
            (row.text(subject), row.text(prop), field.text)
            for row in chain(sample, rows)
            for field in row.under(value) or [Field(value, "")]
        )
        yield from read_triples(file, triples)
    else:
        naming = _naming(columns, len(sample), file.options.name_column)
        yield file.remark(f"one entity a {'row' if uniform else 'record'}, named by {' and '.join(map(repr, naming))}")
        cells = Columns(file, chain.from_iterable(row.every_field() for row in sample))
        entities = _Entities(cells, file.keys, columns.keys() - naming, _serial(columns, len(sample)), uniform)
        for row in chain(sample, rows):
            yield from entities.read(row, naming)
        yield from cells.remarks()
        if entities.namesake:
            yield file.remark(
                f"several rows are called {entities.namesake!r}; with no id, corrections follow them by order"
            )


def _serial(columns: dict[str, list[str]], rows: int) -> str | None:
    """A first column such as "employee id" is the rows' own; a later one may be their manager's."""
    heading, texts = next(iter(columns.items()))
    return heading if headers.SERIAL.fullmatch(heading) and len(set(texts)) == rows else None


def read_triples(file: Input, triples: Iterator[tuple[str, str, str]]) -> Iterator[Record]:
    yield file.remark("triples of entity, property and value")
    sample = list(islice(triples, SAMPLE_ROWS))
    cells = Columns(file, (Field(headers.words(prop), value) for _, prop, value in sample))
    previous = None
    for subject, prop, value in chain(sample, triples):
        if not (subject and (heading := headers.words(prop))):
            yield Skipped("triples with no entity or no property")
            continue
        if subject != previous:
            previous = subject
            yield from _names_of_subject(subject)
        yield from cells.records(subject, Field(heading, value))
    yield from cells.remarks()


def _names_of_subject(subject: str) -> Iterator[Record]:
    language = language_of(subject)
    if disambiguated := _DISAMBIGUATED.fullmatch(subject):
        yield Name(subject, disambiguated[1].strip(), language)
        yield Name(subject, subject, language, is_label=False)
        yield Abstract(subject, disambiguated[2], language, is_description=True)
    elif "://" not in subject:
        yield Name(subject, subject, language)


def _first(pattern: re.Pattern[str], headings: Iterable[str]) -> str | None:
    return next(filter(pattern.fullmatch, headings), None)


def _triple_headings(headings: list[str]) -> tuple[str, str, str] | None:
    subject, prop, value = (_first(role, headings) for role in (headers.SUBJECT, headers.PROPERTY, headers.VALUE))
    if len(headings) > 3 and any(heading != subject for heading in plain_naming(headings)):
        return None  # a table of people, each with a "property" of some "value"
    if prop and value and not subject and len(headings) == 3:
        subject = next(heading for heading in headings if heading not in (prop, value))
    return (subject, prop, value) if subject and prop and value else None


def plain_naming(headings: Sequence[str]) -> list[str]:
    """The heading that can only be a name; or two, for a given name and a family name."""
    name, given, family = (_first(role, headings) for role in (headers.NAME, headers.GIVEN_NAME, headers.FAMILY_NAME))
    return [name] if name else [given, family] if given and family else []


def likely_naming(headings: Sequence[str]) -> list[str]:
    patterns = (headers.LIKELY_NAME, *headers.TRANSLATED_NAME.values(), headers.ENDS_IN_NAME)
    return plain_naming(headings) or [heading for pattern in patterns if (heading := _first(pattern, headings))][:1]


def _naming(columns: dict[str, list[str]], rows: int, wanted: str | None) -> list[str]:
    if wanted:
        if headers.words(wanted) not in columns:
            raise BadFile(f"it has no column {wanted!r}, only {', '.join(columns)}")
        return [headers.words(wanted)]
    filled = [heading for heading, texts in columns.items() if len(texts) >= rows / 2] or list(columns)
    if naming := plain_naming(filled):
        return naming

    def tells_rows_apart(heading: str) -> bool:
        texts = columns[heading]
        names = {text for text in texts if headers.LIKELY_NAME.fullmatch(heading) or not _NO_NAME.fullmatch(text)}
        return len(names) > 0.7 * len(texts)

    apt = [heading for heading in filled if tells_rows_apart(heading) and not headers.ID.fullmatch(heading)]
    apt.sort(key=lambda heading: bool(headers.GROUP.fullmatch(heading)))
    return [
        _first(headers.LIKELY_NAME, apt) or _first(headers.THING, apt) or (apt or likely_naming(filled) or filled)[0]
    ]


class _Entities:
    def __init__(self, cells: Columns, keys: Keys, headings: set[str], serial: str | None, uniform: bool) -> None:
        self._cells, self._keys, self._serial, self._uniform = cells, keys, serial, uniform
        self.namesake = ""  # an example, for the report
        # "region id" beside "region" says nothing more.
        self._redundant = {f"{heading} id" for heading in headings} - {serial}

    def read(self, row: Row, naming: list[str]) -> Iterator[Record]:
        if not (self._uniform or any(field.heading in naming for field in row.fields)):
            naming = _own_naming(row)
        name = row.name(naming)
        if not name:
            yield _NAMELESS
        elif self._uniform and _is_total(row, name):
            yield Skipped("rows of totals")
        else:
            yield from self._entity(self._key(row, name), row, name, naming)

    def _key(self, row: Row, name: str) -> str:
        own_id = row.text(_first(headers.ID, (field.heading for field in row.fields)) or self._serial)
        if own_id:
            return self._keys.of(own_id, name)
        key = self._keys.of(name, row)
        if not key.endswith(name):
            self.namesake = self.namesake or name
        return key

    def _entity(self, key: str, row: Row, name: str, naming: list[str]) -> Iterator[Record]:
        whole_name = naming[0] if len(naming) == 1 else None
        for _, text, language in row.under(whole_name) or [Field("", name)]:
            yield Name(key, " ".join(text.split()), language or language_of(text))
        if self._uniform and (kind := headers.kind_named_by(whole_name or "")):
            yield Abstract(key, kind, language_of(kind), is_description=True)
        for field in row.fields:
            if field.heading == whole_name:
                continue
            if headers.ID.fullmatch(field.heading):
                if re.fullmatch(r"[A-Za-z]+-?\d+", field.text):  # other rows may point here by it
                    yield Name(key, field.text, is_label=False)
            elif field.heading in self._redundant:
                yield IDS_AND_MEDIA
            else:
                if field.heading == "full name" and not is_empty(field.text):
                    yield Name(key, field.text, field.language, is_label=False)
                yield from self._cells.records(key, field)
        for heading, part in row.parts:
            part_naming = _own_naming(part)
            if not (part_name := part.name(part_naming)):
                yield _NAMELESS
                continue
            part_key = self._key(part, part_name)
            yield from self._entity(part_key, part, part_name, part_naming)
            yield from self._cells.link(key, heading, part_key)


def _own_naming(row: Row) -> list[str]:
    return likely_naming([field.heading for field in row.fields if not is_empty(field.text)])


def _is_total(row: Row, name: str) -> bool:
    """Beside its name it has only figures, unlike the company."""
    words = (field.text for field in row.fields if field.text != name and not is_empty(field.text))
    return bool(_TOTAL.fullmatch(name)) and not any(text[0].isalpha() for text in words)
