"""The chemical elements, from periodictable."""

import periodictable
from pyoxigraph import Literal

from scripts.starter.graph import Graph, typed
from scripts.starter.tables import Names, read_table


def add_elements(graph: Graph) -> None:
    table = read_table("elements")
    for number, chinese in enumerate("".join(table["chinese_by_period"]), start=1):
        source = periodictable.elements[number]
        names = Names.parse(table["names"].get(source.symbol, "|")).filled_from(source.name, chinese)
        names = Names(names.en, (*names.zh, f"{chinese}元素"))
        description = f"chemical element with atomic number {number}", f"原子序数为{number}的化学元素"
        element = graph.add_entity("chemical-element", source.symbol, names, description, kind="element")
        graph.add_fact(element, "chemical-symbol", Literal(source.symbol))
        graph.add_fact(element, "atomic-number", typed(number, "integer"))
        # Where there is no standard atomic weight, the source gives the mass number of a long-lived isotope.
        if source.mass.is_integer():
            mass_number = table["mass_numbers"].get(source.symbol, int(source.mass))
            graph.add_fact(element, "mass-number-of-a-long-lived-isotope", typed(mass_number, "integer"))
        else:
            graph.add_fact(element, "atomic-mass", typed(source.mass, "decimal"))
