"""What RDF statements mean: a name, an abstract, a fact, or nothing to answer with."""

import re
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from kb.importers.blank_nodes import BlankNodes
from kb.importers.inputs import Input
from kb.importers.rdf_syntax import quads
from kb.naming import label_from_key
from kb.records import EMPTY, IDS_AND_MEDIA, WIKIDATA, Abstract, Kind, Name, Record, Same, Skipped, Statement, Withheld
from kb.values import MEDIA, clean

Term = NamedNode | BlankNode | Literal | Triple

MAX_DESCRIPTION_CHARS = 250  # a longer one is a passage


class _Role(Enum):
    FACT = auto()
    LABEL = auto()
    ALIAS = auto()
    ABSTRACT = auto()
    DESCRIPTION = auto()
    SAME = auto()
    ADDRESS = auto()  # its IRI is itself the answer
    PROPERTY_TYPE = auto()
    NO_ANSWER = auto()


_SCHEMA, _FOAF, _DC = r"https?://schema\.org/", r".*/foaf/0\.1/", r"http://purl\.org/dc/.*/"
_DIRECT_CLAIM = "http://www.wikidata.org/prop/direct/"
_ROLES = {
    _Role.LABEL: rf".*/rdf-schema#label|.*/skos/core#prefLabel|{_SCHEMA}name",
    _Role.ALIAS: rf".*/skos/core#(alt|hidden)Label|{_SCHEMA}alternateName|{_FOAF}nick|{_DC}title"
    r"|.*[/#](name|label|full_?[nN]ame)",
    _Role.ABSTRACT: r".*/rdf-schema#comment|.*dbpedia\.org/ontology/abstract|.*/skos/core#definition",
    _Role.DESCRIPTION: rf"{_SCHEMA}description|{_DC}description",
    _Role.SAME: r".*/owl#sameAs",
    _Role.ADDRESS: r".*[/#](homepage|url|website|P856)",
    _Role.PROPERTY_TYPE: r"http://wikiba\.se/ontology#propertyType",
    _Role.NO_ANSWER: rf"{_FOAF}(depiction|img|thumbnail|logo|page|(isP|p)rimaryTopic(Of)?)"
    rf"|{_SCHEMA}(image|sameAs|version)"
    r"|.*[/#](thumbnail|wikiPage\w+|hasPhotoCollection|wasDerivedFrom|seeAlso|isDefinedBy)|.*([a-z]I[dD]|_id)"
    r"|http://wikiba\.se/.*|http://www\.wikidata\.org/prop/(?!direct/).*",
}
_NO_ANSWER = re.compile(r"http://wikiba\.se/|http://dbpedia\.org/class/yago/|.*/Special:FilePath/|.*/owl#Thing$")
_WITHHELD_TYPES = ("#ExternalId", "#CommonsMedia", "#GeoShape", "#TabularData")
_XSD_DATE = re.compile(r".*XMLSchema#(date|dateTime|gYear|gYearMonth)")
_XSD_NUMBER = re.compile(r".*XMLSchema#(\w*[iI]nteger|(unsigned)?([iI]nt|[lL]ong|[sS]hort)|decimal|double|float)")
_DATE = re.compile(r"-?\d{4,}(?:-\d\d(?!:)){0,2}")
_NUMBER = re.compile(r"\+?(-?\d+(?:\.\d+)?(?:[eE][+-]?\d{1,2})?)")


def read(file: Input) -> Iterator[Record]:
    blanks = BlankNodes(file.keys)
    for quad in quads(file):
        subject, value = quad.subject, quad.object
        record = to_record(subject, quad.predicate.value, value)
        if type(subject) is BlankNode or type(value) is BlankNode:
            blanks.add(record)
        else:
            yield record
    yield from blanks.records()


def to_record(subject: Term, predicate: str, value: Term) -> Record:
    if type(subject) is Triple or type(value) is Triple:
        return Skipped("statements about statements")
    prop, role = _predicate(predicate)
    if role is _Role.NO_ANSWER:
        return IDS_AND_MEDIA
    key = subject.value if type(subject) is NamedNode else str(subject)
    if type(value) is Literal:
        return _literal(key, prop, role, value)
    target = value.value if type(value) is NamedNode else str(value)
    if role is _Role.FACT and target.startswith(WIKIDATA):  # most of a large graph, and in need of no checks
        return Statement(key, prop, target, Kind.ENTITY)
    return _link(key, prop, role, target)


@lru_cache(maxsize=1 << 14)
def _predicate(iri: str) -> tuple[str, _Role]:
    role = next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, iri)), _Role.FACT)
    return iri.replace(_DIRECT_CLAIM, WIKIDATA), role


def _link(subject: str, prop: str, role: _Role, target: str) -> Record:
    if role is _Role.SAME:
        return Same(subject, target)
    if role is _Role.PROPERTY_TYPE:
        return Withheld(subject) if target.endswith(_WITHHELD_TYPES) else IDS_AND_MEDIA
    if MEDIA.fullmatch(target) or _NO_ANSWER.match(target):
        return IDS_AND_MEDIA
    if target.startswith(("mailto:", "tel:")):
        return Statement(subject, prop, target.partition(":")[2])
    return Statement(subject, prop, target, Kind.TEXT if role is _Role.ADDRESS and "://" in target else Kind.ENTITY)


def _literal(subject: str, prop: str, role: _Role, literal: Literal) -> Record:
    text, language = clean(literal.value), (literal.language or "").partition("-")[0]
    if not text:
        return EMPTY
    if role is _Role.LABEL or role is _Role.ALIAS:
        return Name(subject, text, language, role is _Role.LABEL)
    if role is _Role.ABSTRACT or role is _Role.DESCRIPTION:
        return Abstract(subject, text, language, role is _Role.DESCRIPTION and len(text) <= MAX_DESCRIPTION_CHARS)
    if prop.endswith("_name") and f"/{prop.rpartition('/')[2].removesuffix('_name')}/" in subject:
        return Name(subject, text, language, is_label=False)  # the actor_name of …/actor/1
    if MEDIA.fullmatch(text) or (prop.endswith("id") and subject.endswith(f"/{text}")):
        return IDS_AND_MEDIA
    kind, unit = _datatype(literal.datatype.value)
    if kind is Kind.DATE and (date := _DATE.match(text)):
        return Statement(subject, prop, date[0], kind)
    if kind is Kind.QUANTITY and (number := _NUMBER.fullmatch(text)):
        return Statement(subject, prop, f"{Decimal(number[1]):f}".removesuffix(".0"), kind, unit)
    return Statement(subject, prop, text, Kind.TEXT, language)


@lru_cache(maxsize=1 << 10)
def _datatype(iri: str) -> tuple[Kind, str]:
    """With the unit that DBpedia gives as a datatype."""
    if iri.startswith("http://dbpedia.org/datatype/"):
        return Kind.QUANTITY, label_from_key(iri, is_property=True)
    return Kind.DATE if _XSD_DATE.fullmatch(iri) else Kind.QUANTITY if _XSD_NUMBER.fullmatch(iri) else Kind.TEXT, ""
