"""What an importer yields. Entities and properties are given by their keys: the source's own ids."""

from enum import IntEnum
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
RDFS_SUBCLASS = "http://www.w3.org/2000/01/rdf-schema#subClassOf"
WIKIDATA = "http://www.wikidata.org/entity/"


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


class Skipped(NamedTuple):
    reason: str


Record = Name | Abstract | Statement | Skipped


def entity_id(key: str, source: str = "") -> int:
    """An id that survives a new import. An IRI means one thing everywhere; any other key, only in its source."""
    scoped = key if key.startswith(("http://", "https://", "urn:")) else f"{source}\0{key}"
    return xxh3_64_intdigest(scoped.encode()) >> 1


# Belonging to a concept, and the hierarchy of concepts, are facts with these properties.
INSTANCE_OF = frozenset(map(entity_id, (RDF_TYPE, WIKIDATA + "P31")))
SUBCLASS_OF = frozenset(map(entity_id, (RDFS_SUBCLASS, WIKIDATA + "P279")))
