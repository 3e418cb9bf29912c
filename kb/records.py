"""What an importer yields. Entities and properties are given by their keys: the source's own ids."""

import re
from enum import IntEnum
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
RDFS_SUBCLASS = "http://www.w3.org/2000/01/rdf-schema#subClassOf"
WIKIDATA = "http://www.wikidata.org/entity/"
FORMER = "urn:twinsay:former"
IRI_SCHEMES = ("http://", "https://", "urn:")
_HANDLE = re.compile(r"urn:twinsay:id:([0-7][0-9a-f]{15})")


class Kind(IntEnum):
    ENTITY = 0
    TEXT = 1
    DATE = 2  # ISO 8601, as precise as it is known: 1867-11-07, 1867-11, 1867, -0500
    QUANTITY = 3


class Name(NamedTuple):
    entity: str
    text: str
    language: str = ""
    is_label: bool = True


class Abstract(NamedTuple):
    entity: str
    text: str
    language: str = ""
    is_description: bool = False


class Statement(NamedTuple):
    subject: str
    property: str
    value: str
    kind: Kind = Kind.TEXT
    qualifier: str = ""  # a text's language or a quantity's unit


class Mention(NamedTuple):
    """A fact whose value is a link if `name` names exactly one other entity of the source, and else `text`."""

    subject: str
    property: str
    name: str
    text: str
    language: str = ""
    among: str = ""  # how the key of that entity must begin; `name` may be the rest of it


class Same(NamedTuple):
    """Two keys for one entity."""

    entity: str
    other: str


class Withheld(NamedTuple):
    """A property whose values are no answers, wherever in the source they stand."""

    property: str


class Skipped(NamedTuple):
    reason: str
    times: int = 1


class Remark(NamedTuple):
    """How a file was understood, for the operator to check."""

    text: str


Record = Name | Abstract | Statement | Mention | Same | Withheld | Skipped | Remark

EMPTY = Skipped("empty values")
IDS_AND_MEDIA = Skipped("external ids, media and housekeeping")
OTHER_LANGUAGES = Skipped("texts in languages other than English and Chinese")


def entity_id(key: str, source: str = "") -> int:
    """An id that survives a new import. An IRI means one thing everywhere; any other key, only in its source."""
    if known := _HANDLE.fullmatch(key):
        return int(known[1], 16)
    scoped = key if key.startswith(IRI_SCHEMES) else f"{source}\0{key}"
    return xxh3_64_intdigest(scoped.encode()) >> 1


def handle(entity: int) -> str:
    """A key that means this entity in any source."""
    return f"urn:twinsay:id:{entity:016x}"


def compound(*properties: str) -> str:
    """The key of a property that is named after these, in a row: "former spouse", "address city"."""
    return "|".join(properties)


# Belonging to a concept, and the hierarchy of concepts, are facts with these properties.
INSTANCE_OF = frozenset(map(entity_id, (RDF_TYPE, WIKIDATA + "P31")))
SUBCLASS_OF = frozenset(map(entity_id, (RDFS_SUBCLASS, WIKIDATA + "P279")))
