"""RDF's blank nodes. One with a name is an entity; one without lends its facts to what points to it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from kb.importers.inputs import MAX_DEPTH, TOO_DEEP, BadFile, Keys
from kb.naming import label_from_key
from kb.records import RDF_TYPE, Abstract, Kind, Name, Record, Same, Skipped, Statement, compound

_RDF = RDF_TYPE.removesuffix("type")
_CONTENT = (_RDF + "first", _RDF + "value", _RDF + "_")


def _is_blank(key: str) -> bool:
    return key.startswith("_:")


def _summary(statements: list[Statement]) -> str:
    """One of several nodes, in a line. Its separate facts no longer say which hour is for which day."""
    parts = []
    for _, prop, value, kind, qualifier in statements:
        text = label_from_key(value, False).removeprefix("_:") if kind is Kind.ENTITY else value
        parts.append(f"{label_from_key(prop, True)}: {text} {qualifier if kind is Kind.QUANTITY else ''}".strip())
    return "; ".join(parts)


class BlankNodes:
    """Holds what one file says of them until its end, when it is known which have names."""

    def __init__(self, names: Keys) -> None:
        self._names = names
        self._keys: dict[str, str] = {}
        self._records: list[Record] = []
        self._statements: defaultdict[str, list[Statement]] = defaultdict(list)
        self._reached: set[str] = set()

    def add(self, record: Record) -> None:
        if isinstance(record, Statement):
            self._statements[record.subject].append(record)
            return
        self._records.append(record)
        if isinstance(record, Name) and record.entity not in self._keys:
            self._keys[record.entity] = "_:" + self._names.of(record.text, record.entity)
        elif isinstance(record, Same) and _is_blank(record.entity) != _is_blank(record.other):
            blank, iri = sorted(record, key=_is_blank, reverse=True)
            self._keys.setdefault(blank, iri)

    def records(self) -> Iterator[Record]:
        for record in self._records:
            if not isinstance(record, Name | Abstract | Same):
                yield record
            elif not (key := self._key(record.entity)):
                yield Skipped("statements about blank nodes that have no name")
            elif not isinstance(record, Same):
                yield record._replace(entity=key)
            elif other := self._key(record.other):
                yield Same(key, other)
        for subject, statements in self._statements.items():
            if key := self._key(subject):
                uses = Counter(statement.property for statement in statements)
                for statement in statements:
                    unfolded = list(self._unfold(statement._replace(subject=key)))
                    yield from unfolded
                    if uses[statement.property] > 1 and len({inner.property for inner in unfolded}) > 1:
                        yield Statement(key, statement.property, _summary(unfolded))
        lost = (
            len(held) for node, held in self._statements.items() if not self._key(node) and node not in self._reached
        )
        yield Skipped("statements about blank nodes that have no name", sum(lost))

    def _key(self, node: str) -> str | None:
        return self._keys.get(node) if _is_blank(node) else node

    def _unfold(self, statement: Statement) -> Iterator[Statement]:
        """`:address [ :city "Oslo" ]` is an "address city", and each item of a list is a value."""
        queue, visited = [(statement, 0)], set()
        for outer, depth in queue:
            if depth > MAX_DEPTH:
                raise BadFile(TOO_DEEP)
            if outer.kind is not Kind.ENTITY:
                yield outer
            elif key := self._key(outer.value):
                yield outer._replace(value=key)
            elif outer.value not in visited:
                visited.add(outer.value)
                for inner in self._statements.get(outer.value, ()):
                    is_link = inner.property == _RDF + "rest"
                    if inner.property != RDF_TYPE and inner.value != _RDF + "nil":
                        is_content = is_link or inner.property.startswith(_CONTENT)
                        prop = outer.property if is_content else compound(outer.property, inner.property)
                        queue.append((inner._replace(subject=outer.subject, property=prop), depth + (not is_link)))
        self._reached |= visited
