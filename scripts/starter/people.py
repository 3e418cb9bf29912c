"""The people in `data/people.toml`, with their birthplaces, works and prizes."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from pyoxigraph import Literal, NamedNode

from scripts.starter.countries import add_place
from scripts.starter.graph import ABSTRACT, Graph, node, typed
from scripts.starter.tables import Names, read_table, slug

PROPERTY_OF_TERM = {"occupation": "occupation", "field": "field-of-work"}


def add_people(graph: Graph) -> None:
    terms = read_table("terms")
    for concept, texts in terms.items():
        for names in map(Names.parse, texts):
            graph.add_entity(concept, slug(names.en[0]), names, graph.labels(node("concept", concept)))
    for group, records in read_table("people").items():
        for record in records:
            _add_person(graph, group, record)


def _add_person(graph: Graph, group: str, record: Mapping[str, Any]) -> None:
    names = Names.parse(record["name"])
    person = graph.add_entity("person", slug(names.en[0]), names, Names.parse(record["description"]).labels)
    graph.add_concept_to(person, group)
    graph.add_text(person, ABSTRACT, record["en"], record["zh"])
    graph.add_fact(person, "gender", node("gender", record["gender"]))
    for key, property_key in [("born", "date-of-birth"), ("died", "date-of-death")]:
        if key in record:
            graph.add_fact(person, property_key, _date(record[key]))
    if "birthplace" in record:
        graph.add_fact(person, "place-of-birth", _birthplace(graph, record["birthplace"]))
    for concept, property_key in PROPERTY_OF_TERM.items():
        for term in record[concept]:
            graph.add_fact(person, property_key, node(concept, slug(term)))
    for work in map(Names.parse, record.get("works", [])):
        description_of_work = f"work by {names.en[0]}", f"{names.zh[0]}的作品"
        key = f"{slug(names.en[0])}/{slug(work.en[0])}"
        graph.add_fact(person, "notable-work", graph.add_entity("work", key, work, description_of_work))
    for category in record.get("nobel", {}):
        graph.add_fact(person, "award", _nobel_prize(category))


def _date(value: date | int) -> Literal:
    return typed(value, "date") if isinstance(value, date) else typed(f"{value:04}", "gYear")


def _birthplace(graph: Graph, text: str) -> NamedNode:
    name, _, country_code = text.rpartition(" @ ")
    names = Names.parse(name)
    capital = node("place", f"{country_code}/{slug(names.en[0])}")
    # Birthplaces range from farms to provinces, so only the capitals among them are called cities.
    return add_place(graph, names, country_code, "city" if graph.has_concept(capital, "city") else "place")


def _nobel_prize(category: str) -> NamedNode:
    return node("award", "nobel-peace-prize" if category == "Peace" else slug(f"Nobel Prize in {category}"))
