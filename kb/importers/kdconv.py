"""KdConv's knowledge files: `{entity: [[entity, attribute, value], …]}`."""

import json
from collections.abc import Iterator
from typing import BinaryIO

from kb.records import Abstract, Kind, Name, Record, Skipped, Statement

_ABSTRACT = "Information"


def read(stream: BinaryIO) -> Iterator[Record]:
    graph = json.load(stream)
    if not isinstance(graph, dict) or not all(isinstance(triples, list) for triples in graph.values()):
        raise ValueError("expected KdConv's layout, {entity: [[entity, attribute, value], …]}")
    for entity, triples in graph.items():
        if not all(isinstance(triple, list) and [*map(type, triple)] == [str] * 3 for triple in triples):
            raise ValueError(f"{entity!r} has an entry that is not [entity, attribute, value]")
        yield Name(entity, entity, "zh")
        for subject, attribute, value in dict.fromkeys(map(tuple, triples)):
            if not value.strip():
                yield Skipped("empty values")
            elif attribute == _ABSTRACT:
                yield Abstract(subject, value.strip(), "zh")
            else:
                prop = f"property:{attribute}"
                yield Name(prop, attribute, "zh")
                if value in graph and value != subject:
                    yield Statement(subject, prop, value, Kind.ENTITY)
                else:
                    yield Statement(subject, prop, value.strip(), Kind.TEXT, "zh")
