"""The quiz paper's inputs and tables, and `twinsay eval quiz` with the default model."""

import json
from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.evaluation.quiz.posing import Posed, offers_for
from engine.evaluation.quiz.running import SETUPS
from engine.evaluation.quiz.scoring import TRIPLES, Scorer
from engine.training.kgconv import Corpus, read_dialogues
from engine.training.tasks import Asked, Task, Triple, read_output
from kb.errors import UserError
from tests.evaluation import atlas


def turn(dialogues, name, level=3):
    return next(one for one in Corpus(dialogues).instances(Random(0), [level]) if one.id == name)


@pytest.fixture
def measure(planning, dialogues):
    def measures(instance, triple, question="?"):
        with planning.view() as view:
            return Scorer(view, dialogues).measures(instance, Posed(triple=str(triple), question=question))

    return measures


@settings(max_examples=10)
@given(seed=st.integers(), level=st.integers(0, 3))
def test_distractors_are_of_the_papers_three_kinds_and_never_outnumber_the_dialogue(dialogues, seed, level):
    true = {turn.triple for dialogue in dialogues for turn in dialogue.turns}
    for instance in Corpus(dialogues).instances(Random(seed), [level]):
        own, kinds = [turn.triple for turn in instance.dialogue.turns], instance.distractors
        assert Counter(instance.task.graph) == Counter([*own, *kinds]) == Counter({*own, *kinds})
        assert len(kinds) == min(3 * level, len(own))
        assert all((triple in true) == (kind != "noise") for triple, kind in kinds.items())
        assert all(t.subject in (row[0] for row in atlas.PEOPLE) for t, kind in kinds.items() if kind == "entity")


def test_dialogues_on_one_root_are_never_split_and_end_where_labels_do(planning, tmp_path):
    first, second, *_ = atlas.DIALOGUES["0"]
    unknown = first | {"triple": ["Q1", "P19", "Q2"]}
    (path := tmp_path / "few.json").write_text(
        json.dumps({"a": [first, unknown, second], "b": [second], "c": [unknown]})
    )
    with planning.view() as view:
        a, b = read_dialogues([path], view.knowledge)
    assert (len(a.turns), a.category, a.split) == (1, "few", b.split)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("hybrid", {"Chad", "river", "Which?", "answer: Po"}),
        ("questions-answers", {"Chad", "Which?", "answer: Po"}),
        ("questions", {"Chad", "Which?"}),
        ("triples", {"Chad", "river"}),
        ("no-graph", {"river", "Which?", "answer: Po"}),
        ("no-context", {"Chad"}),
    ],
)
def test_each_setup_shows_only_its_own_parts(name, shown):
    asked = Asked(Triple("Italy", "river", "Po"), "Which?")
    source = SETUPS[name].source(Task("Italy", "", [Triple("Chad", "a", "b")], [asked]))
    assert {part for part in ("Chad", "river", "Which?", "answer: Po") if part in source} == shown
    assert read_output(SETUPS[name].target(asked)) == ("Italy | river | Po", "Which?")


def test_a_triple_is_counted_as_in_table_3(dialogues, measure):
    instance = turn(dialogues, "person-0-1")

    def kinds(triple):
        return {name for name, found in measure(instance, triple).items() if found and name in TRIPLES}

    of_kind = {kind: triple for triple, kind in instance.distractors.items()}
    assert kinds("marie curie|spouse|Pierre Curie") == {"relevant", "exact"}
    assert kinds("Poland | currency | zloty") == {"relevant", "other"}
    assert kinds("Marie Curie | place of birth | Warsaw") == {"repeated"}
    assert kinds(of_kind["entity"]) == {"other_entity"}
    assert kinds(of_kind["property"]) == {"other_property"}
    assert kinds(of_kind["noise"]) == {"noise", "unknown"}
    assert kinds("Marie Curie | spouse") == kinds("") == {"ill_formed"}
    assert kinds("Marie Curie | spouse | Tokyo") == {"unknown"}


def test_a_question_is_held_against_its_own_triple_and_against_any_right_one(dialogues, measure):
    found = measure(turn(dialogues, "person-0-1"), "Poland | currency | złoty", "Which country is Warsaw in?")
    assert found["gleu"] < 0.2
    assert found["best_gleu"] == 1


@pytest.mark.parametrize(
    ("place", "subject", "pronoun", "wrong_gender", "ambiguous"),
    [
        (1, "Marie Curie", "she", False, False),
        (1, "Marie Curie", "he", True, True),
        (0, "Marie Curie", "she", False, True),
        (3, "Poland", "it", False, False),
        (3, "Warsaw", "it", False, True),
        (3, "Warsaw", "Warsaw", None, None),
    ],
)
def test_a_pronoun_is_counted_as_in_table_5(dialogues, measure, place, subject, pronoun, wrong_gender, ambiguous):
    found = measure(turn(dialogues, f"person-0-{place}"), f"{subject} | a | b", f"What is {pronoun} known for?")
    assert (found["pronoun"], found["wrong_gender"], found["ambiguous"]) == (
        pronoun != subject,
        wrong_gender,
        ambiguous,
    )


def test_the_quiz_is_offered_only_what_is_true_new_and_within_reach(planning, dialogues):
    instance = turn(dialogues, "person-0-1")
    born, married, country, _ = (turn.triple for turn in instance.dialogue.turns)
    false = replace(married, value=born.value, ids=(*married.ids[:2], born.ids[2]))
    instance = instance._replace(task=instance.task._replace(graph=[false, *instance.task.graph]))
    with planning.view() as view:
        offered = {offer.triple for offer in offers_for(view, instance).best}
    assert {country} <= offered <= {country, married}


@pytest.mark.once
def test_generators_are_compared_before_and_after_the_checks(twinsay, stocked, kgconv):
    arguments = ("eval", "quiz", kgconv, "--all", "--limit", 2, "--generator", "default,prompted", "--keep", "kept")
    found = twinsay(*arguments, "--json")["systems"]
    assert [(one["generator"], one["check"]) for one in found[1:3]] == [("default", True), ("prompted", False)]
    assert all(one["relevant"] == 1 and one["gleu"] > 0 for one in found if one["check"])
    assert found[2]["ill_formed"] < 1
    assert "| prompted, hybrid, check on " in twinsay(*arguments)


@pytest.mark.once
def test_without_dialogues_they_are_made_from_the_knowledge(twinsay, stocked):
    found = twinsay("eval", "quiz", "--limit", 3, "--check", "on", "--json")
    assert (found["turns"], found["systems"][0]["relevant"]) == (3, 1)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--generator", "nowhere"], "nowhere is not a folder that `twinsay train` wrote"),
        (["--generator", "default", "--setup", "triples"], "is for --generator prompted"),
        (["--distractors", "4"], "takes 0, 1, 2, 3"),
    ],
)
def test_bad_options_are_named(twinsay, arguments, advice):
    with pytest.raises(UserError, match=advice):
        twinsay("eval", "quiz", *arguments)
