"""`twinsay eval answers`, with the default model."""

import json
from pathlib import Path

import pytest
from sqlalchemy import func, select

from bot.oversight.schema import items
from bot.settings import Settings
from engine.evaluation.cases import Case
from engine.evaluation.made import make_cases
from engine.evaluation.replying import Replier
from engine.evaluation.trials import trial_for
from kb.errors import UserError
from kb.sources import live_sources

BORN = {"history": ["Who was Niels Bohr married to?", "Margrethe Nørlund"], "text": "Where was he born?"}
CASES = [
    {"id": 1, **BORN, "answers": ["Copenhagen"]},
    {"id": 2, "text": "What is the currency of Japan?", "answers": ["dollar"]},
    {"id": 3, "text": "What is Frida Kahlo's shoe size?", "answers": []},
]


@pytest.fixture
def cases(stocked):
    Path("cases.jsonl").write_text("\r\n".join(map(json.dumps, CASES)), encoding="utf-8-sig")
    return "cases.jsonl"


@pytest.mark.once
def test_a_file_of_cases_gets_its_three_figures_and_a_plot(twinsay, cases):
    found = twinsay("eval", "answers", cases, "--json", "--decoding", "plain,paper", "--plot", "plot.svg")
    assert (found["cases"], found["right"], found["precision"], found["declined"]) == (3, 0.5, 0.5, 1)
    assert [(system["decoding"], system["baseline"]) for system in found["systems"]] == [("plain", None), ("paper", 1)]
    assert "less the baseline" in Path("plot.svg").read_text(encoding="utf-8")


@pytest.mark.once
def test_an_interrupted_run_goes_on_where_it_stopped(twinsay, cases, monkeypatch):
    asked, result = [], Replier.result

    def interrupted_once(replier, system):
        asked.append(system)
        if len(asked) == 3:
            raise TimeoutError
        return result(replier, system)

    monkeypatch.setattr(Replier, "result", interrupted_once)
    with pytest.raises(TimeoutError):
        twinsay("eval", "answers", cases)
    assert "| 3     | 0.500 [" in twinsay("eval", "answers", cases)
    assert len(asked) == 4
    assert not list(Settings().home.glob("unfinished*"))


@pytest.mark.once
def test_each_condition_shows_the_model_its_own_evidence(twinsay, cases):
    conditions = ("--knowledge", "matched,mismatched,redundant", "--opening", "sentence,fact", "--check", "off")
    twinsay("eval", "answers", cases, "--limit", 1, *conditions, "--keep", "kept.jsonl")
    kept = [json.loads(line) for line in Path("kept.jsonl").read_text(encoding="utf-8").splitlines()]
    shown = {one["system"]["knowledge"]: {fact["value"] for fact in one["result"]["reply"]["facts"]} for one in kept}
    assert shown["matched"] == {"Copenhagen"} == shown["redundant"] - shown["mismatched"]
    assert kept[0]["result"]["verdict"] == "right"
    assert {one["result"]["verdict"] for one in kept[2:4]} <= {"declined", "invented"}


def test_a_reply_that_hedges_with_a_near_miss_is_wrong(planning):
    with planning.view() as view:
        trial = trial_for(view, Case(**CASES[0]))
        assert trial_for(view, Case(**CASES[1])) is None
    assert len({fact.evidence for fact in trial.shuffled}) == len(trial.shuffled) > 1
    assert trial.is_answered_by("He was born in Copenhagen.")
    assert not trial.is_answered_by(" or ".join(value for fact in trial.shuffled for value in fact.values))


def test_made_cases_are_the_same_each_time_and_never_hold_their_answer(planning):
    with planning.view() as view:
        made = make_cases(view, 30)
        assert made == make_cases(view, 30)
    assert {(bool(case.answers), bool(case.history)) for case in made} == {(True, False), (True, True), (False, False)}
    assert not any(answer in case.text for case in made for answer in case.answers)


@pytest.mark.once
def test_kdconv_brings_its_own_knowledge_and_leaves_the_installations(twinsay, stocked):
    address = {"name": "景山公园", "attrname": "地址", "attrvalue": "北京市西城区景山西街44号"}
    said = [{"message": "去过景山公园吗？"}, {"message": "去过，它的地址在哪？"}]
    said.append({"message": "在北京市西城区景山西街44号。", "attrs": [address]})
    Path("kdconv.json").write_text(json.dumps([{"messages": said}]))
    before = live_sources(stocked)
    found = twinsay("eval", "answers", "--kdconv", "kdconv.json", "--json")
    assert (found["cases"], found["right"]) == (1, 1)
    assert 0 < found["bleu"] < 1
    assert live_sources(stocked) == before


def test_logged_questions_are_asked_again_and_sent_for_blind_review(twinsay, stocked, cases):
    twinsay("eval", "answers", cases, "--limit", 1, "--review", 1)
    with pytest.raises(UserError, match="No questions have been logged"):
        twinsay("eval", "answers", "--logged")
    twinsay("ask", "What is the currency of Japan?")

    found = twinsay("eval", "answers", "--logged", "--decoding", "plain,paper", "--review", 5, "--json")

    assert (found["cases"], found["answered"], found["right"]) == (1, 1, None)
    with stocked.read() as connection:
        assert connection.scalar(select(func.count()).where(items.c.sampled)) == 3


@pytest.mark.once
@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["absent.jsonl"], "Can't read absent.jsonl"),
        (["bad.jsonl"], "bad.jsonl, line 2: text"),
        (["bad.jsonl", "--logged"], "only one of"),
        (["--kdconv", "bad.jsonl"], "does not hold KdConv's dialogues"),
        (["--decoding", "beam"], "--decoding takes"),
        (["--alpha", "nan"], "from 0 to 1"),
        (["--decoding", "plain", "--alpha", "0.5"], "needs one of these decoders"),
        (["--plot", "plot.gif"], "must end in"),
    ],
)
def test_bad_input_is_named_before_any_model_is_loaded(twinsay, arguments, advice):
    Path("bad.jsonl").write_text('{"text": "hi"}\n{"id": 2}\n')
    with pytest.raises(UserError, match=advice):
        twinsay("--model", "absent", "eval", "answers", *arguments)
