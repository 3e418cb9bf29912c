"""RDF in any syntax that pyoxigraph parses."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from pyoxigraph import Literal, RdfFormat, Triple, parse

from kb.records import RDF_TYPE, RDFS_SUBCLASS, WIKIDATA, Abstract, Kind, Name, Record, Skipped, Statement

FORMATS = {
    "nt": RdfFormat.N_TRIPLES,
    "nq": RdfFormat.N_QUADS,
    "ttl": RdfFormat.TURTLE,
    "trig": RdfFormat.TRIG,
    "n3": RdfFormat.N3,
    "rdf": RdfFormat.RDF_XML,
    "owl": RdfFormat.RDF_XML,
    "jsonld": RdfFormat.JSON_LD,
}

_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XSD = "http://www.w3.org/2001/XMLSchema#"
_DIRECT_CLAIM = "http://www.wikidata.org/prop/direct/"
_LABELS = {_RDFS + "label", _SKOS + "prefLabel", "http://schema.org/name"}
_ALIASES = {_SKOS + "altLabel", "http://schema.org/alternateName"}
_ABSTRACTS = {_RDFS + "comment", "http://dbpedia.org/ontology/abstract"}
_DESCRIPTION = "http://schema.org/description"
_KINDS = {_XSD + name: Kind.DATE for name in ("date", "dateTime", "gYear", "gYearMonth")} | {
    _XSD + name: Kind.QUANTITY for name in ("integer", "int", "long", "decimal", "double", "float")
}
_DATE = re.compile(r"-?\d{4,}(?:-\d\d(?!:)){0,2}")
_BUILT_IN_LABELS = {RDF_TYPE: ("instance of", "类别"), RDFS_SUBCLASS: ("subclass of", "上级类别")}


def read(stream: BinaryIO, extension: str) -> Iterator[Record]:
    unlabelled = dict(_BUILT_IN_LABELS)
    for quad in parse(stream, FORMATS[extension]):
        subject, predicate, value = quad.subject, quad.predicate.value, quad.object
        if isinstance(subject, Triple) or isinstance(value, Triple):
            yield Skipped("statements about statements")
            continue
        if predicate.startswith(_DIRECT_CLAIM):
            predicate = WIKIDATA + predicate.removeprefix(_DIRECT_CLAIM)
        elif predicate in unlabelled:
            yield from map(Name, [predicate] * 2, unlabelled.pop(predicate), ("en", "zh"))
        if isinstance(value, Literal):
            yield _literal(subject.value, predicate, value)
        elif not value.value.startswith(_DIRECT_CLAIM):
            yield Statement(subject.value, predicate, value.value, Kind.ENTITY)


def _literal(subject: str, predicate: str, literal: Literal) -> Record:
    text, language = literal.value.strip(), (literal.language or "").partition("-")[0]
    if not text:
        return Skipped("empty values")
    if predicate in _LABELS or predicate in _ALIASES:
        return Name(subject, text, language, predicate in _LABELS)
    if predicate in _ABSTRACTS or predicate == _DESCRIPTION:
        return Abstract(subject, text, language, predicate == _DESCRIPTION)
    kind = _KINDS.get(literal.datatype.value, Kind.TEXT)
    if kind is Kind.DATE:
        date = _DATE.match(text)
        text, kind = (date[0], kind) if date else (text, Kind.TEXT)
    return Statement(subject, predicate, text, kind, language)
