"""Questions that seek by a value or a heading, on the files that an office would bring."""

import pytest

from bot.installation import open_database
from bot.settings import Settings
from engine.answer.answerer import Planning
from kb.importers import read_paths
from kb.importers.inputs import Options
from kb.sources import load_source, unreported
from tests.engine.talking import Talk

FILES = {
    "staff.csv": """name,title,department,phone,start date
Alba Example,CFO,Finance,0301,2015-03-02
Boris Sample,Accountant,Finance,0302,2021-09-01
Carla Specimen,Developer,Engineering,0303,2019-01-07
""",
    "menu.csv": """dish,category,price,vegan,allergens
Marinara,pizza,7.50,yes,gluten
Margherita,pizza,8.50,no,"gluten, milk"
Diavola,pizza,11.00,no,"gluten, milk"
Sorbet,dessert,4.00,yes,
""",
    "spring.csv": """Course;Teacher;Day;Length (minutes);Fee (€);Room;Level;Places;Wi-Fi;Notes
Life Drawing;Teacher One;Tuesday;120;95,00;Studio B;Intermediate;12;no;Bring your own charcoal.
Bread Baking;Teacher Two;Saturday;180;60,00;Kitchen;Beginners;8;no;Aprons are provided.
Watercolour;Teacher One;Monday;90;85,00;Studio B;Beginners;16;no;
Bike Repair;Teacher Three;Saturday;150;40,00;Workshop;Advanced;6;yes;
""",
    "plots.csv": """Plot,Size (m²),Rent,Since
Bramble Corner,250,£48,2015-03-12
Long Strip,410,£75,2020-09-28
Well Side,120,£25,2018-05-17
""",
    "guests.md": """# Guest guide

## Cancellation

Bookings can be cancelled free of charge until 48 hours before arrival.

## Parking

The garage is behind the house. It costs 12 euros a night.

## Pets

Dogs are welcome in 6 rooms.

## Breakfast

Breakfast is served from 7:30.
""",
}


@pytest.fixture(scope="module")
def office_planning(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    with open_database(Settings(home=folder / "home", database_url=None)) as database:
        for name, text in FILES.items():
            (folder / name).write_text(text)
            load_source(database, name, read_paths([folder / name], unreported, Options()), unreported)
        yield Planning(database, encoder)


@pytest.fixture
def office(office_planning):
    return Talk(office_planning)


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("Who works in Finance?", {"Alba Example", "Boris Sample"}),
        ("Who is the CFO?", {"Alba Example"}),
        ("Which pizzas are vegan?", {"Marinara"}),
        ("Which pizzas are not vegan?", {"Margherita", "Diavola"}),
        ("Which pizzas contain milk?", {"Margherita", "Diavola"}),
        ("What is the cheapest pizza?", {"Marinara"}),
        ("What is the most expensive pizza?", {"Diavola"}),
        ("What courses do you offer?", {"Life Drawing", "Bread Baking", "Watercolour", "Bike Repair"}),
        ("Which dishes are vegan?", {"Marinara", "Sorbet"}),
        ("Which courses are on Saturday?", {"Bread Baking", "Bike Repair"}),
        ("Which courses have wifi?", {"Bike Repair"}),
        ("What does Teacher One teach?", {"Life Drawing", "Watercolour"}),
        ("Which courses cost less than €60?", {"Bike Repair"}),
        ("Which courses cost at most 60 euros?", {"Bike Repair", "Bread Baking"}),
        ("Which courses last more than 2 hours?", {"Bread Baking", "Bike Repair"}),
        ("Which courses on Saturday are shorter than 3 hours?", {"Bike Repair"}),
        ("Which course has the most places?", {"Watercolour"}),
        ("Which plot is the biggest?", {"Long Strip"}),
        ("Which plots are bigger than 200 m²?", {"Long Strip", "Bramble Corner"}),
        ("plots under 40 pounds", {"Well Side"}),
    ],
)
def test_entities_are_found_by_their_values(office, question, found):
    assert {subject for subject, _, _ in office(question).facts} == found


@pytest.mark.parametrize(
    "question",
    [
        "Which pizzas don't contain milk?",
        "Who does not work in Finance?",
        "Who works in Finance on Sundays?",
        "What is the cheapest pizza with anchovies?",
        "Which courses cost less than $60?",
        "Which courses cost less than €10?",
        "Which outdoor courses cost less than €90?",
        "Which courses are not under €60?",
    ],
)
def test_a_condition_is_never_dropped(office, question):
    assert office(question).outcome != "answered"


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("Where is Bread Baking held?", ("Bread Baking", "room", "Kitchen")),
        ("How much is Well Side?", ("Well Side", "rent", "£25")),
        ("When is Watercolour?", ("Watercolour", "day", "Monday")),
        ("Do I need charcoal for Life Drawing?", ("Life Drawing", "notes", "Bring your own charcoal.")),
    ],
)
def test_a_question_need_not_name_the_column(office, question, fact):
    assert office(question).facts == [fact]


@pytest.mark.parametrize(("course", "holds"), [("Watercolour", True), ("Bike Repair", False)])
def test_a_value_alone_is_confirmed_from_its_column(office, course, holds):
    heard = office(f"Who teaches {course}?", "Is it for beginners?")
    assert (heard.text.startswith("Yes."), heard.facts[0][:2]) == (holds, (course, "level"))


def test_which_ones_looks_past_the_one_just_discussed(office):
    heard = office("Who teaches Life Drawing?", "Which courses are on Monday?")
    assert heard.facts == [("Watercolour", "day", "Monday")]


def test_when_is_not_answered_with_an_amount(office):
    assert "£" not in office("When was Well Side rented?").text


def test_the_bot_says_what_it_can_be_asked_about(office):
    assert "You could ask me about" in office("what do you know?").text


def test_two_rows_are_compared_column_by_column(office):
    assert "Fee: Watercolour (85 €) and Bike Repair (40 €)." in office("Compare Watercolour and Bike Repair").text


def test_a_count_is_of_those_that_meet_the_condition(office):
    assert "2" in office("How many people work in Finance?").text
    assert office("How many courses cost under €90?").text.startswith("I know of 3.")


@pytest.mark.parametrize("question", ["What is the CFO's phone number?", "What is Alba's phone number?"])
def test_a_role_or_a_first_name_stands_for_its_person(office, question):
    assert office(question).facts[-1] == ("Alba Example", "phone", "0301")


def test_a_heading_brings_what_stands_under_it(office):
    assert "48 hours" in office("What is the cancellation policy?").text
    assert "12 euros" not in office("What is the cancellation policy?").text


def test_a_count_is_found_in_a_passage(office):
    assert "6 rooms" in office("How many rooms welcome dogs?").text


def test_a_heading_is_not_said_twice(office):
    assert office("When is breakfast served?").text.count("Breakfast") == 1


def test_a_section_that_has_the_questions_rarest_word_is_offered(office):
    assert "Pets" in office("can I bring my dog").text


def test_an_age_at_death_counts_whole_years(talk):
    assert " 66" in talk("How old was Marie Curie when she died?").text
