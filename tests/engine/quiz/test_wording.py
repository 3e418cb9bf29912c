import pytest

from engine.quiz.brief import Brief
from engine.quiz.check import check_question, plain_question
from tests.engine.quiz.world import ScriptedWorder, questions_about, quiz_on


def birthplace(world, *drafts):
    return questions_about(world, "Marie Curie", worder=ScriptedWorder(*drafts))["place of birth"]


@pytest.mark.parametrize("draft", ["Where was X born?", "In what city was X born?", "What was the birthplace of X?"])
def test_a_sound_draft_stands_as_it_was_written(world, draft):
    question = birthplace(world, draft)
    assert (question.text, question.wording) == (draft.replace("X", "Marie Curie"), "model")


@pytest.mark.parametrize(
    "draft",
    [
        "Where did X die?",
        "When was X born?",
        "Where was X born in 1867?",
        "Where in Poland was X born?",
        "Was X born in Warsaw?",
        "Where was X born, and when?",
        "Where was X's father born?",
        "Where was Pierre Curie born?",
        "Where was X not born?",
        "X was born in Warsaw.",
        "",
    ],
)
def test_a_draft_that_asks_or_adds_anything_else_is_worded_again(world, draft):
    again, plain = birthplace(world, draft, "In which city was X born?"), birthplace(world, draft)
    assert (again.text, again.wording, again.drafts) == ("In which city was Marie Curie born?", "model", 2)
    assert (plain.text, plain.wording) == ("Where was Marie Curie born?", "fallback")


def test_a_fact_that_cannot_be_worded_is_replaced(world):
    worder = ScriptedWorder("Which continent is X in?")
    firsts = [quiz_on(world, "Germany", 1, worder, seed=seed)[0] for seed in range(12)]
    unhindered = [quiz_on(world, "Germany", 1, seed=seed)[0] for seed in range(12)]
    assert sum(q.answer == "Europe" for q in firsts) > sum(q.answer == "Europe" for q in unhindered)
    assert all((question.wording == "model") == (question.answer == "Europe") for question in firsts)


def test_a_relation_is_not_asked_the_wrong_way(world):
    def wording(draft):
        return questions_about(world, "Irène Joliot-Curie", worder=ScriptedWorder(draft))["mother"].wording

    assert (wording("Who is X's mother?"), wording("Whose mother is X?")) == ("model", "fallback")


@pytest.mark.parametrize(
    ("name", "prop", "text"),
    [
        ("Marie Curie", "occupation", "What was Marie Curie's occupation?"),
        ("Sam Smith", "occupation", "What is Sam Smith's occupation?"),
        ("Prussia", "capital", "What was Prussia's capital?"),
        ("Poland", "capital", "What is Poland's capital?"),
        ("United Kingdom", "capital", "What is the United Kingdom's capital?"),
        ("Nile", "named after", "What is the Nile named after?"),
    ],
)
def test_tense_and_article_follow_the_facts(world, name, prop, text):
    assert questions_about(world, name)[prop].text == text


@pytest.mark.parametrize(
    ("label", "wanted", "plain", "also_sound"),
    [
        ("favourite food", "thing", "What is the favourite food of X?", "What is Ana's favourite food?"),
        ("reports to", "person", "Who does X report to?", "To whom does Ana report?"),
        ("trained by", "person", "Who was X trained by?", "Who trained Ana?"),
        ("years of service", "number", "How many years of service does X have?", None),
        ("hire date", "year", "In what year was the hire date of X?", "In what year was Ana hired?"),
        ("直属上司", "person", "X的直属上司是谁？", "谁是Ana的直属上司？"),
    ],
)
def test_a_property_that_nobody_foresaw_is_asked_by_the_grammar_of_its_label(label, wanted, plain, also_sound):
    brief = Brief("en" if label.isascii() else "zh", "Ana", label, False, wanted)
    assert plain_question(brief) == plain
    assert check_question(also_sound or plain.replace("X", "Ana"), brief).fault is None
    assert check_question("Where was Ana born?", brief).fault
