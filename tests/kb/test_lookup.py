import pytest

from kb.lookup import reading
from kb.records import INSTANCE_OF, RDF_TYPE, Abstract, Kind, Name, Statement
from kb.schema import Naming
from kb.sources import load_source, unreported
from kb.staging import MAX_SHARED_ENDING
from kb.text import name_key, sentences, terms

CURIE, HUMAN = "urn:x:curie", "urn:x:human"


@pytest.fixture(autouse=True)
def people(database, monkeypatch):
    monkeypatch.setattr("kb.staging.scratch._ROWS_PER_SORT", 2)  # as on a large graph
    records = [
        Name(CURIE, "Marie Skłodowska Curie", "en"),
        Name(CURIE, "居里夫人", "zh"),
        Name(CURIE, "Manya", "en", False),
    ]
    records += [Statement(person, RDF_TYPE, HUMAN, Kind.ENTITY) for person in ("Al", "Bo", CURIE, "Cy")]
    records += [Statement(CURIE, "field", "physics")] * 2 + [Statement("Al", "studies", HUMAN, Kind.ENTITY)]
    records += [Abstract(CURIE, "She discovered radium. 她发现了镭。"), Abstract("Al", "He discovered nothing.")]
    records += [Statement(CURIE, "field", "chemistry"), Abstract(CURIE, "scientist", "en", True)]
    load_source(database, "people", records, unreported)


@pytest.mark.parametrize("name", ["MARIE SKLODOWSKA-CURIE", "居裏夫人", "manya", "Curie", CURIE])
def test_an_entity_is_found_by_any_name(base, name):
    (entity,) = base.entities(name)
    assert (entity.key, entity.label("zh"), entity.description("zh")) == (CURIE, "居里夫人", "scientist")


def test_a_match_says_how_it_names(database):
    with reading(database) as knowledge:
        found = knowledge.named(["al", "manya", "curie", "nobody"])
    assert {key: matches[0].naming for key, matches in found.items()} == {
        "al": Naming.LABEL,
        "manya": Naming.ALIAS,
        "curie": Naming.PART,
    }


def test_a_hub_gives_its_weightiest_subjects_for_each_property(base):
    assert base.pointing_to("human", most=2) == {
        "instance of": (["Marie Skłodowska Curie", "Al"], 4),
        "studies": (["Al"], 1),
    }


def test_sources_share_iris_but_not_other_keys(base, database):
    load_source(
        database,
        "more",
        [Statement(CURIE, RDF_TYPE, HUMAN, Kind.ENTITY), Statement(CURIE, "city", "Paris"), Name("Al", "Al")],
        unreported,
    )
    assert base.facts("Manya") == {"instance of": "→ human", "field": ["physics", "chemistry"], "city": "Paris"}
    assert len(base.entities("Al")) == 2


def test_facts_can_be_limited_to_properties(database):
    with reading(database) as knowledge:
        (fact,) = knowledge.facts([knowledge.find(CURIE)[0].id], INSTANCE_OF)
        assert (knowledge.properties()[fact.property_id], fact.source) == (4, "people")


@pytest.mark.parametrize("question", ["Who discovers radium?", "谁发现了镭"])
def test_passages_are_searched_by_their_rarer_terms(database, question):
    with reading(database) as knowledge:
        assert knowledge.entity(knowledge.search(terms(question), 5)[0]).key == CURIE


def test_names_that_differ_in_signs_stay_apart():
    assert len({name_key(name) for name in ("C", "C++", "C#")}) == 3


def test_sentences_do_not_end_at_titles():
    assert sentences("Dr. Who left. He said 再见。好") == ["Dr. Who left.", "He said 再见。", "好"]


def test_only_the_weightiest_keep_an_ending_that_very_many_labels_share(database, monkeypatch):
    records = [Name(f"urn:x:{number}", f"Place{number} County") for number in range(200)]
    load_source(database, "counties", [*records, Statement("urn:x:150", "seat", "Ely")], unreported)
    monkeypatch.setattr("kb.lookup.MAX_NAMESAKES", 1000)
    with reading(database) as knowledge:
        sharing = knowledge.find("County")
        assert (len(sharing), sharing[0].key) == (MAX_SHARED_ENDING, "urn:x:150")
        assert [entity.key for entity in knowledge.find("Place199 County")] == ["urn:x:199"]
