"""KdConv's knowledge files: `{entity: [[entity, attribute, value], …]}`."""

from collections.abc import Iterator
from typing import Any

from kb.records import EMPTY, Abstract, Kind, Name, Record, Statement
from kb.values import clean

_ABSTRACT = "Information"


def is_graph(document: Any) -> bool:
    if not isinstance(document, dict) or not all(isinstance(triples, list) for triples in document.values()):
        return False
    triples = [(entity, triple) for entity, listed in document.items() for triple in listed]
    are_triples = all(isinstance(triple, list) and [*map(type, triple)] == [str] * 3 for _, triple in triples)
    return are_triples and any(entity == triple[0] for entity, triple in triples)


def read(graph: dict[str, list[list[str]]]) -> Iterator[Record]:
    for entity, triples in graph.items():
        yield Name(clean(entity), clean(entity), "zh")
        for subject, attribute, value in dict.fromkeys(tuple(map(clean, triple)) for triple in triples):
            if not value:
                yield EMPTY
            elif attribute == _ABSTRACT:
                yield Abstract(subject, value, "zh")
            else:
                prop = f"property:{attribute}"
                yield Name(prop, attribute, "zh")
                if value in graph and value != subject:
                    yield Statement(subject, prop, value, Kind.ENTITY)
                else:
                    yield Statement(subject, prop, value, Kind.TEXT, "zh")
