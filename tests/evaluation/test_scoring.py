"""Verdicts, intervals and the journal. No model is needed."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from engine.dialogue import Evidence, Reply
from engine.evaluation import overlap
from engine.evaluation.cases import Case
from engine.evaluation.comparison import compare
from engine.evaluation.intervals import estimate, means
from engine.evaluation.journal import Journal
from engine.evaluation.replying import Result
from engine.evaluation.scoring import figures, judge, tally
from engine.evaluation.systems import System, baseline_of, every_system
from kb.errors import UserError


def reply(text, *facts, outcome="answered"):
    cited = [Evidence(subject="X", property=p, value=v, subject_id="x", value_id=None, source="s") for p, v in facts]
    return Reply(text=text, outcome=outcome, facts=cited)


@pytest.mark.parametrize(
    ("answers", "said", "verdict"),
    [
        (["Bogotá"], reply("It is BOGOTA.", ("capital", "Bogotá")), "right"),
        (["Bogotá"], reply("It is Bogotá.", ("capital", "Lima")), "wrong"),
        (["Niger"], reply("It is Nigeria.", ("country", "Niger")), "wrong"),
        (["8:00-17:30"], reply("8:00开门，17:30关门", ("时间", "8:00-17:30")), "right"),
        (["8:00-17:30"], reply("8:00开门", ("时间", "8:00-17:30")), "wrong"),
        (["Lima"], reply("Lima, sol, Spanish", ("capital", "Lima"), ("currency", "sol"), ("language", "es")), "wrong"),
        (["Lima"], reply("Lima" + " and so on" * 40, ("capital", "Lima")), "wrong"),
        (["Lima"], reply("Lima?", outcome="clarify"), "clarify"),
        (["Lima"], reply("No idea.", outcome="declined"), "missed"),
        ([], reply("No idea.", outcome="declined"), "declined"),
        ([], reply("Lima."), "invented"),
    ],
)
def test_a_reply_is_right_if_it_is_brief_and_states_and_cites_an_answer(answers, said, verdict):
    assert judge(Case(text="?", answers=answers), said) == verdict


def test_asking_which_one_is_free_for_one_case_in_twenty():
    verdicts = ["right"] * 12 + ["wrong", "missed", "clarify", "clarify", "invented", *["declined"] * 3, None]
    found = {name: float(value) for name, value in figures(tally(verdicts).sum(0)).items()}
    assert found == pytest.approx({"right": 12 / 15, "precision": 12 / 14, "declined": 3 / 4, "wrong": 2 / 20})


@settings(max_examples=8)
@given(st.integers(30, 170))
def test_an_interval_agrees_with_the_textbooks(hits):
    found = estimate(means([{"hit": number < hits} for number in range(200)] + [{"hit": None}] * 20)["hit"])
    assert found.value == hits / 200
    assert (found.low, found.high) == pytest.approx(proportion_confint(hits, 200, method="wilson"), abs=0.015)


def test_differences_are_paired():
    """Ten more right of 200 is well within either system's own interval, but no case got worse."""
    plain, paper = (System(model="m", decoding=name) for name in ("plain", "paper"))
    results = {
        system: [Result(reply=reply("x"), verdict="right" if n < right else "wrong") for n in range(200)]
        for system, right in ((plain, 100), (paper, 110))
    }
    first, second = compare([Case(text="?")] * 200, results)
    assert second.figures["right"].low < first.figures["right"].value
    assert 0 < second.differences["right"].low < second.differences["right"].value == 0.05
    assert second.differences["wrong_relative"].value == -0.1


def test_only_decoders_that_decay_are_swept_and_each_is_held_against_the_first():
    systems = every_system(["a", "b"], ["selected"], ["sentence", "fact"], [True], ["plain", "paper"], [0, 1])
    assert [(s.model, s.decoder_name()) for s in systems[2:]] == [
        ("a", "paper α=1"),
        ("b", "plain"),
        ("b", "paper α=0"),
        ("b", "paper α=1"),
    ]
    assert [baseline_of(s, systems) for s in systems] == [None, *[systems[0]] * 3, *[systems[3]] * 2]
    factual, other = np.log(np.array([[0.5, 0.4, 0.1], [0.8, 0.1, 0.1]], np.float32))
    assert [system.decoder().rule(factual, lambda: other, 1) for system in systems[:3]] == [0, 0, 1]


def test_overlap_counts_han_characters_as_words():
    assert overlap.bleu("门票是六十元。", "门票是六十元") == pytest.approx(1)
    assert overlap.knowledge_f1("门票免费", "门票六十") == 0.5
    assert overlap.gleu("Where was she born?", ["Who?", "where was she born"]) == 1
    assert overlap.distinct(["好好", "好的"], 1) == 0.5


def test_a_journal_resumes_after_a_line_that_was_cut_short(tmp_path):
    path, made = tmp_path / "kept.jsonl", []

    def run(scope="same"):
        journal = Journal(path, Case, scope)
        return [journal.result({}, text, lambda text=text: made.append(text) or Case(text=text)).text for text in "abc"]

    run()
    path.write_bytes(path.read_bytes()[:-9])
    assert run() == run() == [*"abc"]
    assert made == [*"abcc"]
    run("other knowledge")
    assert made == [*"abccabc"]


def test_a_journal_never_writes_to_another_file(tmp_path):
    (path := tmp_path / "cases.jsonl").write_text('{"text": "mine"}\n')
    with pytest.raises(UserError, match="something else"):
        Journal(path, Case, "")
    assert path.read_text() == '{"text": "mine"}\n'
