"""Collects entities and facts, and writes them as Turtle in a fixed order."""

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from scripts.starter.tables import Names, read_table, slug

BASE = "urn:twinsay:"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SCHEMA = "http://schema.org/"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"

TYPE = NamedNode(RDF + "type")
LABEL = NamedNode(RDFS + "label")
ALIAS = NamedNode(SKOS + "altLabel")
DESCRIPTION = NamedNode(SCHEMA + "description")
ABSTRACT = NamedNode(RDFS + "comment")
SUBCLASS_OF = NamedNode(RDFS + "subClassOf")


def node(kind: str, key: str) -> NamedNode:
    return NamedNode(f"{BASE}{kind}/{key}")


def typed(value: object, datatype: str) -> Literal:
    return Literal(str(value), datatype=NamedNode(XSD + datatype))


class Graph:
    def __init__(self) -> None:
        # Insertion order is kept, since it carries meaning: a country's main language comes first.
        self._statements: dict[NamedNode, dict[Triple, None]] = {}
        self._labels: dict[NamedNode, tuple[str, str]] = {}
        self._add_vocabulary()

    def add_entity(
        self, concept: str, key: str, names: Names, description: tuple[str, str] | None = None, kind: str | None = None
    ) -> NamedNode:
        """Adding an entity again merges the two, provided that their labels agree."""
        entity = node(kind or concept, key)
        self._add_names(entity, names)
        self.add_concept_to(entity, concept)
        if description:
            self.add_text(entity, DESCRIPTION, *description)
        return entity

    def add_concept_to(self, entity: NamedNode, concept: str) -> None:
        self._add(entity, TYPE, self._defined(node("concept", concept)))

    def add_fact(self, subject: NamedNode, property_key: str, value: NamedNode | Literal) -> None:
        if isinstance(value, NamedNode):
            self._defined(value)
        self._add(subject, self._defined(node("property", property_key)), value)

    def add_text(self, subject: NamedNode, predicate: NamedNode, en: str, zh: str) -> None:
        self._add(subject, predicate, Literal(en, language="en"))
        self._add(subject, predicate, Literal(zh, language="zh"))

    def has_concept(self, entity: NamedNode, concept: str) -> bool:
        return Triple(entity, TYPE, node("concept", concept)) in self._statements.get(entity, {})

    def labels(self, entity: NamedNode) -> tuple[str, str]:
        return self._labels[entity]

    def to_turtle(self) -> bytes:
        triples = (triple for statements in self._statements.values() for triple in statements)
        prefixes = {"rdf": RDF, "rdfs": RDFS, "schema": SCHEMA, "skos": SKOS, "xsd": XSD}
        turtle = serialize(triples, format=RdfFormat.TURTLE, prefixes=prefixes)
        assert turtle is not None
        return turtle

    def _add_vocabulary(self) -> None:
        vocabulary = read_table("vocabulary")
        for kind, table, rdf_class in [
            ("concept", "concepts", RDFS + "Class"),
            ("property", "properties", RDF + "Property"),
        ]:
            for text in vocabulary[table]:
                names = Names.parse(text)
                term = node(kind, slug(names.en[0]))
                self._add_names(term, names)
                self._add(term, TYPE, NamedNode(rdf_class))
        for key, text in vocabulary["property_descriptions"].items():
            self.add_text(self._defined(node("property", key)), DESCRIPTION, *Names.parse(text).labels)
        for parent, children in vocabulary["subconcepts"].items():
            for child in children:
                self._add(self._defined(node("concept", child)), SUBCLASS_OF, self._defined(node("concept", parent)))

    def _add_names(self, subject: NamedNode, names: Names) -> None:
        labels = names.labels
        if not all(labels):
            raise ValueError(f"{subject} needs a label in both languages, and has {labels}")
        if self._labels.setdefault(subject, labels) != labels:
            raise ValueError(f"{subject} is labelled both {self._labels[subject]} and {labels}")
        self.add_text(subject, LABEL, *labels)
        for language, (label, *aliases) in [("en", names.en), ("zh", names.zh)]:
            for alias in aliases:
                if alias != label:
                    self._add(subject, ALIAS, Literal(alias, language=language))

    def _defined(self, term: NamedNode) -> NamedNode:
        if term not in self._labels:
            raise ValueError(f"{term} is used but not defined")
        return term

    def _add(self, subject: NamedNode, predicate: NamedNode, value: NamedNode | Literal) -> None:
        self._statements.setdefault(subject, {})[Triple(subject, predicate, value)] = None
