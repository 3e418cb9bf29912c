import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.quiz.messages import Category, Mentions, Referent
from engine.quiz.pronouns import CATEGORY_OF, MAX_REACH, PRONOUN, with_pronoun
from engine.quiz.referents import Referents
from tests.engine.quiz.world import ScriptedWorder, questions_about

HERSCHEL, MASKELYNE = Referent(entity=1, category="male"), Referent(entity=2, category="male")
CAROLINE, PUPPIS = Referent(entity=3, category="female"), Referent(entity=4, category="thing")
NAMELESS = Referent(entity=None, category="unknown")
BURIED = "Where was X buried?"


@pytest.mark.parametrize(
    ("name", "category"),
    [
        ("Marie Curie", "female"),
        ("Pierre Curie", "male"),
        ("Sam Smith", "non-binary"),
        ("Homer", "person"),
        ("Dr. Wily", "unknown"),
        ("Aang", "unknown"),
        ("Warsaw", "thing"),
        ("Nile", "thing"),
    ],
)
def test_what_an_entity_is_comes_from_its_facts_alone(world, name, category):
    with world.view() as view:
        assert Referents(view)[view.knowledge.find(name)[0].id].category == category


@pytest.mark.parametrize(
    ("frame", "referent", "expected"),
    [
        (BURIED, HERSCHEL, "Where was he buried?"),
        ("Who taught X?", HERSCHEL, "Who taught him?"),
        ("What was X's field of work?", CAROLINE, "What was her field of work?"),
        ("What is the place of birth of X?", HERSCHEL, "What is his place of birth?"),
        ("What is the brightest star of X?", PUPPIS, "What is its brightest star?"),
        ("What is a tributary of X?", PUPPIS, None),
        ("X出生在哪里？", CAROLINE, "她出生在哪里？"),
        ("谁是X的学生？", HERSCHEL, "谁是他的学生？"),
        ("X位于哪里？", PUPPIS, "它位于哪里？"),
    ],
)
def test_a_pronoun_takes_the_form_that_its_place_needs(frame, referent, expected):
    language = "en" if frame.isascii() else "zh"
    assert with_pronoun(frame, referent, [Mentions(subject=referent)], language) == expected


@pytest.mark.parametrize(
    "turns",
    [
        pytest.param([], id="nothing said yet"),
        pytest.param([Mentions(subject=HERSCHEL, answer=MASKELYNE)], id="the paper's figure 1"),
        pytest.param([Mentions(subject=MASKELYNE, answer=HERSCHEL)], id="two men in one turn"),
        pytest.param([Mentions(subject=HERSCHEL, others=(MASKELYNE,), answer=CAROLINE)], id="a man among the choices"),
        pytest.param([Mentions(subject=HERSCHEL, answer=NAMELESS)], id="a name that may be a man's"),
        pytest.param([Mentions(subject=HERSCHEL), *[Mentions(subject=PUPPIS)] * MAX_REACH], id="too long ago"),
        pytest.param([Mentions(subject=PUPPIS, answer=HERSCHEL), Mentions(subject=PUPPIS)], id="an old answer"),
    ],
)
def test_a_pronoun_that_could_be_misread_is_not_used(turns):
    assert with_pronoun(BURIED, HERSCHEL, turns, "en") is None


def test_a_pronoun_reaches_past_what_it_cannot_mean():
    turns = [Mentions(subject=HERSCHEL, answer=CAROLINE), Mentions(subject=CAROLINE, answer=PUPPIS)]
    assert with_pronoun(BURIED, HERSCHEL, turns, "en") == "Where was he buried?"


@given(st.data(), st.lists(st.sampled_from(Category.__args__), min_size=1, max_size=4), st.sampled_from(["en", "zh"]))
def test_every_pronoun_passes_the_two_checks_as_the_paper_states_them(data, categories, language):
    cast = st.sampled_from([Referent(entity=number, category=one) for number, one in enumerate(categories)])
    turns = data.draw(st.lists(st.builds(Mentions, subject=cast, answer=st.none() | cast), max_size=5))
    referent = data.draw(cast)
    if text := with_pronoun({"en": BURIED, "zh": "X葬在哪里？"}[language], referent, turns, language):
        mentioned = [one for turn in turns for one in (turn.subject, turn.answer) if one]
        assert CATEGORY_OF[PRONOUN.search(text)[0]] == referent.category
        assert [one for one in mentioned if one.category == referent.category][-1] == referent


@pytest.mark.parametrize(
    ("name", "draft", "expected"),
    [
        ("Marie Curie", "Where was he born?", "Where was she born?"),
        ("Marie Curie", "Where was Marie Curie born?", "Where was she born?"),
        ("Homer", "Where was he born?", "Where was Homer born?"),
        ("Homer", "Where was it born?", "Where was Homer born?"),
        ("Sam Smith", "Where was she born?", "Where was Sam Smith born?"),
    ],
)
def test_the_checks_decide_the_pronoun_whatever_the_model_wrote(world, name, draft, expected):
    earlier = [questions_about(world, name)["occupation"]]
    assert (
        questions_about(world, name, worder=ScriptedWorder(draft), earlier=earlier)["place of birth"].text == expected
    )
