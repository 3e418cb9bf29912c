from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kb.corrections import revert, set_fact
from kb.errors import UserError
from kb.export import export_lines, export_to
from kb.records import WIKIDATA, Abstract, Kind, Name, Same, Statement
from kb.sources import live_sources, load_source, remove_source, unreported

KEYS = ["1", "Ada", "http://x/Bo", "_:c", WIKIDATA + "Q900"]
keys = st.sampled_from(KEYS)
properties = st.sampled_from(["p", "http://x/viafId", WIKIDATA + "P36", WIKIDATA + "P9999"])
texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1, max_size=8)
languages = st.sampled_from(["", "en", "zh"])
records = st.one_of(
    st.builds(Name, keys, texts, languages, st.booleans()),
    st.builds(Abstract, keys, texts, languages, st.booleans()),
    st.builds(Same, keys, keys),
    st.builds(Statement, keys, properties, keys, st.just(Kind.ENTITY)),
    st.builds(Statement, keys, properties, texts, st.sampled_from([Kind.TEXT, Kind.DATE, Kind.QUANTITY]), languages),
)


def restore(base, name="all.jsonl"):
    export_to(base.database, Path(name))
    for source in live_sources(base.database):
        remove_source(base.database, source.name)
    return base.load(name)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(records, max_size=25))
def test_an_export_imports_back_whole(base, drawn):
    def everything():
        found = [
            (entity.key, entity.labels, sorted(entity.names), base.facts(key), base.passages(key))
            for key in KEYS
            for entity in base.entities(key)[:1]
        ]
        return found, Counter(export_lines(base.database))

    remove_source(base.database, "all.jsonl")
    report = load_source(base.database, "a", [Name("Z", "Z"), *drawn], unreported)
    before = everything()
    again = restore(base)
    assert everything() == before
    assert (again.entities, again.facts, again.waiting) == (report.entities, report.facts, report.waiting)


def test_sources_with_the_same_ids_stay_apart_and_corrections_are_applied(base, database):
    base.load("a.csv", "id,name,city\n1,Ada,Oslo\n")
    base.load("b.csv", "id,name,city\n1,Bo,Rome\n")
    set_fact(database, "Bo", "city", ["Bonn"])
    export_to(database, Path("all.jsonl.gz"))
    revert(database, "Bo")
    for name in ("a.csv", "b.csv"):
        remove_source(database, name)
    base.load("all.jsonl.gz")
    assert (base.facts("Ada"), base.facts("Bo")) == ({"city": "Oslo"}, {"city": "Bonn"})


def test_a_damaged_export_is_refused(base, database):
    base.load("a.csv", "name,city\nAda,Oslo\n")
    lines = list(export_lines(database))
    with pytest.raises(UserError, match="cut short"):
        base.load("b.jsonl", "".join(lines[:-1]))
    with pytest.raises(UserError, match="line 2: not a record"):
        base.load("b.jsonl", "".join([lines[0], '["name", 1]\n', *lines[1:]]))
