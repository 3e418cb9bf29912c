import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.answer.answerer import Planning
from engine.dialogue import Exchange
from engine.quiz.grading import is_right
from engine.quiz.master import pose_with
from engine.quiz.messages import QuizRequest
from kb.records import Abstract, Kind, Statement
from tests.engine.quiz.world import GRAPH, ScriptedWorder, questions_about, quiz_on
from tests.engine.test_own_knowledge import load

TOPICS = st.sampled_from(["Marie Curie", "Pierre Curie", "Poland", "France", "Sam Smith", "Mega Man"])


def posed(planning, topic, **options):
    return pose_with(planning, ScriptedWorder(), QuizRequest(topic=topic, **options))


@settings(max_examples=25)
@given(TOPICS, st.integers(0, 1000))
def test_each_question_is_a_new_true_fact_on_the_walk_that_was_not_given_away(world, topic, seed):
    reached, spent, seen = {topic}, set(), ""
    for question in quiz_on(world, topic, seed=seed):
        subject, prop, value = question.fact.subject, question.fact.property, question.fact.value
        given_end, asked_end = (subject, value) if question.asks == "value" else (value, subject)
        about = [line for line in GRAPH.splitlines() if line.startswith(subject)]
        assert any(f"{prop}={value}" in line for line in about)
        assert prop not in ("instance of", "sex or gender", "VIAF ID")
        assert given_end in reached
        assert not {(subject, prop), (given_end, prop)} & spent
        assert question.answer not in f"{seen} {question.text}"
        reached.add(asked_end)
        spent |= {(subject, prop), (given_end, prop)}
        seen += f" {question.text} {question.answer}"
    assert len(spent) >= 3


@settings(max_examples=15)
@given(TOPICS, st.integers(0, 1000), st.sampled_from(["en", "zh"]))
def test_exactly_one_choice_is_right(world, topic, seed, language):
    for question in quiz_on(world, topic, 6, seed=seed, language=language):
        with world.view() as view:
            right = [choice for choice in question.choices if is_right(view.knowledge, question, choice)]
        assert right == ([question.answer] if question.choices else [])
        assert len(set(question.choices)) == len(question.choices)


@pytest.mark.parametrize("seed", range(5))
def test_wrong_choices_are_of_the_answers_kind(world, seed):
    asked = questions_about(world, "Marie Curie", seed=seed)
    cities = {"Warsaw", "Paris", "London", "Vienna", "Sydney", "Berlin", "Cape Town"}
    assert len(cities.intersection(asked["place of birth"].choices)) == 4
    assert all(1800 < int(year) < 1900 for year in asked["date of birth"].choices)
    assert {*asked["occupation"].choices} - {asked["occupation"].answer} == {"singer", "poet"}


def test_the_quiz_walks_on_to_earlier_answers(world):
    subjects = {question.name for seed in range(4) for question in quiz_on(world, "Marie Curie", seed=seed)}
    assert {"Marie Curie", "Pierre Curie", "Warsaw"} <= subjects


def test_a_seed_repeats_a_quiz_and_what_was_asked_lately_gives_way(world):
    first = quiz_on(world, "Marie Curie", 3, seed=1)
    assert quiz_on(world, "Marie Curie", 3, seed=1) == first
    stale = frozenset(question.key() for question in first)
    assert not stale & {question.key() for question in quiz_on(world, "Marie Curie", 3, seed=1, stale=stale)}


def test_an_answer_is_not_asked_for_if_the_name_tells_it_nor_offered_if_the_name_points_to_it(world):
    assert "official language" not in questions_about(world, "France")
    assert questions_about(world, "Poland")["currency"].choices == ()


def test_a_language_or_an_award_is_not_said_to_lie_in_a_country(world):
    assert "country" not in questions_about(world, "Nobel Prize in Physics") | questions_about(world, "Polish")


def test_a_country_with_a_past_is_asked_about_as_it_is_now(database, encoder):
    kinds = ["country", "republic", "federation", "sovereign state", "superpower", "historical unrecognized state"]
    load(
        database,
        "union",
        *(Statement("Union", "instance of", kind, Kind.ENTITY) for kind in kinds),
        *(Statement("Union", "capital", city, Kind.ENTITY) for city in ("Oldport", "Newtown")),
        *(Statement(person, "place of birth", "Oldport", Kind.ENTITY) for person in ("A", "B", "C")),
        Abstract("Newtown", "capital city of the Union", is_description=True),
    )
    capital = questions_about(Planning(database, encoder), "Union")["capital"]
    assert (" is " in capital.text, capital.answer) == (True, "Newtown")


def test_a_former_value_counts_but_is_not_the_one_revealed(world):
    borders = questions_about(world, "Poland")["shares border with"]
    assert [truth.names[0] for truth in borders.truths] == ["Germany", "Prussia"]


@pytest.mark.parametrize(
    ("words", "outcome", "suggested"),
    [
        ("Marie Cury", "unknown", "Marie Curie"),
        ("Georgia", "ambiguous", "Georgia (state)"),
        ("Cape Town", "thin", None),
        ("", "unnamed", None),
        ("her", "unnamed", None),
        ("%' OR 1=1", "unknown", None),
    ],
)
def test_a_topic_that_makes_no_quiz_gets_suggestions_that_do(world, words, outcome, suggested):
    found = posed(world, words)
    assert (found.outcome, found.question) == (outcome, None)
    assert not suggested or suggested in [choice.label for choice in found.suggestions]
    assert {posed(world, choice.message).outcome for choice in found.suggestions} == {"posed"}


@pytest.mark.parametrize(
    ("words", "title"), [("", "Pierre Curie"), ("him", "Pierre Curie"), ("her", "Marie Curie"), ("她", "Marie Curie")]
)
def test_the_topic_can_be_what_was_just_discussed(world, words, title):
    history = [Exchange(question=f"Who was {name} Curie?", reply="A physicist.") for name in ("Marie", "Pierre")]
    assert posed(world, words, history=history).topic.title == title


@pytest.mark.parametrize(("words", "member"), [("countries", "Austria"), ("cities", "Paris"), ("Europe", "France")])
def test_a_kind_or_a_place_is_a_quiz_on_its_members(world, words, member):
    assert member in {question.name for question in quiz_on(world, words, 30)}


def test_a_table_is_a_topic_by_its_files_name_or_by_a_value_in_it(database, encoder):
    rows = {
        "Kenya": "Africa Nairobi",
        "Mali": "Africa Bamako",
        "South Africa": "Africa Pretoria",
        "Peru": "America Lima",
    }
    cells = [zip(("region", "capital"), row.split(), strict=True) for row in rows.values()]
    facts = [Statement(name, *cell) for name, row in zip(rows, cells, strict=True) for cell in row]
    load(database, "/data/nations.csv", *facts, *(Statement(name, "nationality", "Local") for name in rows))
    planning = Planning(database, encoder)

    assert {question.name for question in quiz_on(planning, "nations")} == set(rows)
    assert {question.name for question in quiz_on(planning, "africa")} == set(rows) - {"Peru"}
    assert questions_about(planning, "Peru")["capital"].mentions.subject.category == "thing"


@pytest.mark.parametrize("seed", range(3))
def test_what_the_chat_has_just_told_is_not_asked_while_there_is_more(world, seed):
    usual = posed(world, "Marie Curie", seed=seed).question.answer
    history = (Exchange(question="Tell me about Marie Curie", reply=f"It is {usual}."),)
    assert usual not in [question.answer for question in quiz_on(world, "Marie Curie", 2, seed=seed, history=history)]


def test_a_language_is_no_quiz_on_those_who_write_in_it(database, encoder):
    writers = ("Alba", "Boris", "Carla", "Dmitri")
    load(
        database,
        "writers",
        Statement("Elvish", "instance of", "language", Kind.ENTITY),
        *(Statement(name, "writing language", "Elvish", Kind.ENTITY) for name in writers),
        *(Statement(name, "place of birth", f"Town {n}", Kind.ENTITY) for name, n in zip(writers, "KLMN", strict=True)),
    )
    assert posed(Planning(database, encoder), "Elvish").outcome == "thin"
