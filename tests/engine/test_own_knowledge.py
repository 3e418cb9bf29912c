"""Knowledge with properties and namesakes that the starter lacks."""

import pytest

from engine.answer.answerer import Planning
from kb.records import Abstract, Kind, Name, Statement
from kb.sources import load_source
from tests.engine.talking import Talk


def load(database, name, *records):
    keys = {key for r in records if isinstance(r, Statement) for key in (r.subject, r.property)}
    keys |= {r.value for r in records if isinstance(r, Statement) and r.kind is Kind.ENTITY}
    keys |= {r.entity for r in records if isinstance(r, Abstract)}
    load_source(
        database, name, [*(Name(key, key.partition("#")[0]) for key in sorted(keys)), *records], lambda *_: None
    )


@pytest.fixture
def talk(database, encoder):
    load(
        database,
        "things",
        Abstract("Springfield#1", "city in Illinois", is_description=True),
        Abstract("Springfield#2", "city in Oregon", is_description=True),
        Statement("Springfield#1", "population", "114394", Kind.QUANTITY),
        Statement("Springfield#2", "population", "61851", Kind.QUANTITY),
        Statement("Kant", "influenced by", "Hume", Kind.ENTITY),
        Statement("Harbour Bakery", "opening hours", "7:00-15:00"),
        Statement("Harbour Bakery", "wifi password", "rye-and-spelt"),
        Abstract("Returns", "Unopened goods can be returned within 30 days. Refunds go to the original card."),
    )
    return Talk(Planning(database, encoder))


def test_namesakes_are_asked_about_and_each_choice_leads_to_its_own(talk):
    heard = talk("What is the population of Springfield?")
    assert heard.outcome == "clarify"
    answers = {choice.label: talk(choice.message).facts[0][2] for choice in heard.plan.choices}
    assert answers == {"Springfield (city in Illinois)": "114394", "Springfield (city in Oregon)": "61851"}


def test_the_question_can_tell_namesakes_apart(talk):
    assert talk("What is the population of Springfield, Oregon?").facts[0][2] == "61851"


@pytest.mark.parametrize(
    ("question", "answered"),
    [
        ("Who influenced Kant?", True),
        ("Who did Hume influence?", True),
        ("Who did Kant influence?", False),
        ("Who influenced Hume?", False),
        ("Who was Hume influenced by?", False),
    ],
)
def test_a_relation_is_not_read_the_wrong_way(talk, question, answered):
    assert talk(question).facts == ([("Kant", "influenced by", "Hume")] if answered else [])


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What's the wifi password at Harbour Bakery?", "rye-and-spelt"),
        ("opening hours?", "7:00-15:00"),
        ("Harbour Bakery几点开门？", "7:00-15:00"),
        ("Where do refunds go?", "Refunds go to the original card."),
    ],
)
def test_unforeseen_properties_and_passages_answer(talk, question, value):
    assert [fact[2] for fact in talk(question).facts] == [value]


def test_knowledge_imported_meanwhile_is_used_at_once(talk, database):
    assert talk("What is the boiling point of ethanol?").outcome == "declined"
    load(database, "more", Statement("ethanol", "boiling point", "78", Kind.QUANTITY, "°C"))
    assert talk("What is the boiling point of ethanol?").facts == [("ethanol", "boiling point", "78 °C")]


def test_the_plain_question_of_a_phrase_reads_well_and_leads_back_to_its_fact(talk):
    (statement,) = talk("Who influenced Kant?").plan.parts
    assert statement.plain_question == "What is Kant influenced by?"
    assert talk(statement.plain_question).facts == [("Kant", "influenced by", "Hume")]


def test_an_abstract_can_say_what_kind_of_thing_is_sought(talk, database):
    load(database, "more", Abstract("Neon", "Neon is a chemical element."), Statement("Neon", "group", "noble gas"))
    assert talk("Which elements are noble gases?").facts == [("Neon", "group", "noble gas")]
    assert talk("Which planets are noble gases?").facts == []


def test_a_passage_must_hold_the_number_that_is_asked_about(talk, database):
    told = {"Oxygen": 8, "Iron": 26}
    load(
        database, "more", *(Abstract(k, f"{k} is a chemical element with atomic number {n}.") for k, n in told.items())
    )
    assert talk("What is Oxygen?", "Which element has atomic number 26?").facts[0][0] == "Iron"
    assert talk("Which element has atomic number 79?").facts == []
