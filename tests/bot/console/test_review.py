from pathlib import Path

from bot.evaluation import logged_cases, send_to_review
from bot.oversight import schema
from bot.quiz.schema import attempts
from engine.dialogue import Reply
from engine.evaluation.cases import Case, read_cases
from engine.evaluation.replying import Result
from engine.evaluation.systems import System
from tests.bot.console.site import LABELS, QUIZ_LABELS
from tests.filling import contents

SPURIOUS = LABELS | {"verdict": "spurious"}


async def queued(site, visitor):
    """Turns by their ids, and a quiz's question as None."""
    shown = await visitor.linked("/review", r"/review/(\d+)")
    turn_of = {item.id: item.turn_id for item in site.rows(schema.items)}
    return [turn_of[item] for item in shown]


def evaluate(site, cases, logged=False):
    results = {
        System(model="tiny", decoding=decoding, check=check): [Result(reply=reply, verdict=None) for _ in cases]
        for decoding, check, reply in [
            ("plain", True, Reply(text="Paris.", outcome="declined")),
            ("paper", False, Reply(text="Warsaw.", outcome="answered")),
        ]
    }
    with site.database.write() as connection:
        return send_to_review(connection, cases, results, len(cases), logged)


async def test_the_queue_is_ordered_by_risk(site, reviewer):
    down = site.log(rating=-1)
    await site.appeal()
    refused = site.log(trace={"attempts": [{"fault": "it drops the value"}]})
    unsure = site.log(trace={"questions": [{"confidence": 0.4}]})
    site.log(rating=1)
    site.log(text="A list that code set out.", wording="fallback")
    assert await queued(site, reviewer) == [down, None, refused, unsure]
    site.rate(down, 1)
    assert await queued(site, reviewer) == [None, refused, unsure]


async def test_a_reviewer_sees_no_name_variant_or_other_label(site, operator, reviewer):
    site.log("Where?", who=424242, name="Zebulon", variant="adacad", rating=-1, trace={"settings": {"model": "tiny"}})
    await site.appeal(who=424242, name="Zebulon")
    site.index()
    unlabelled = (await reviewer.get("/review/1")).text
    await operator.do("/review/1", "label", **SPURIOUS)
    assert (await reviewer.get("/review/1")).text == unlabelled
    await reviewer.do("/review/1", "label", **LABELS)
    for path in ("/review", "/review/1", "/review/2", "/review/mine"):
        page = (await reviewer.get(path)).text
        assert not any(secret in page for secret in ("Zebulon", "424242", "adacad", "tiny", "/srv/private")), path
    assert "Person 1" in await reviewer.read("/review/1")


async def test_a_reviewer_stops_resumes_and_changes_a_label(site, reviewer):
    site.log("First", rating=-1), site.log("Second", rating=-1)
    assert "Second" in await reviewer.read("/review/next")
    assert "Second" not in await reviewer.read("/review/next", skip=2)
    refusal = await reviewer.submit("/review/2", "label", verdict="generic")
    assert "Still to answer: fine label, coherence" in refusal.text
    assert 'value="generic" required  checked' in refusal.text
    await reviewer.do("/review/2", "label", **LABELS)
    assert await queued(site, reviewer) == [1]
    assert "spurious" in await reviewer.do("/review/2", "label", **SPURIOUS)
    assert [review.labels for review in site.rows(schema.reviews)] == [SPURIOUS]


async def test_three_reviewers_vote_and_a_fourth_is_turned_away(site, operator):
    site.log(rating=-1), site.log(rating=-1), site.index()
    three = [await site.join("reviewer", name) for name in "abc"]
    for reviewer, first in zip(three, (LABELS, SPURIOUS, SPURIOUS), strict=True):
        assert ("Hidden while" in await operator.read("/review/results")) == (reviewer is not three[0])
        await reviewer.do("/review/1", "label", **first)
        await reviewer.do("/review/2", "label", **LABELS)
    assert "Three others" in await operator.refused("/review/1", "label", **LABELS)
    assert await queued(site, operator) == []
    # Observed agreement is 2/3 and chance 5/9, so kappa is 1/4.
    assert "Verdict Factual 50% Spurious 50% 0.25 66.7% 2" in await operator.read("/review/results")


async def test_a_quiz_question_has_its_own_criteria_and_its_appeal_is_settled(site, operator):
    await site.appeal()
    assert "Fluency" in await operator.read("/review/next")
    await operator.refused("/review/1", "label", **LABELS)
    await operator.do("/review/1", "label", **QUIZ_LABELS)
    assert "Coherence High 100%" in await operator.read("/review/results")
    assert "No appeals wait" in await operator.do("/review/appeals", "uphold", attempt=1)
    assert [attempt.is_right for attempt in site.rows(attempts)] == [True]


async def test_an_evaluations_sample_is_labelled_blind_and_counted_by_system(site, operator, reviewer):
    cases = [Case(id=n, history=["Who was Curie?", "A physicist."], text="Where was she born?") for n in range(2)]
    assert evaluate(site, cases) == 4
    assert "Random sample 4" in await reviewer.read("/review")
    for item in range(1, 5):
        page = await reviewer.read(f"/review/{item}")
        assert "A physicist." in page
        assert not any(secret in page for secret in ("plain", "paper", "tiny"))
        await reviewer.do(f"/review/{item}", "label", **(SPURIOUS if "Paris" in page else LABELS))
    results = await operator.read("/review/results")
    assert "eval: paper, check=False, tiny 2 100%" in results
    assert "eval: plain, tiny 2 0%" in results
    assert "Turns 0 People 0" in await operator.read("/")
    assert "No gaps" in await operator.read("/knowledge/gaps")
    assert "eval: " in await operator.read("/turns/1")


async def test_a_sample_of_the_log_spends_no_allowance_and_keeps_nothing_of_the_forgotten(site, operator, reviewer):
    await operator.do("/people", "allowance", allowance=2)
    await site.say("Zebulon's secret", who=1, chat="telegram:-5")
    await site.say("And then?", who=2, chat="telegram:-5")
    with site.database.read() as connection:
        cases = logged_cases(connection, 1)
    evaluate(site, cases, logged=True)
    assert "Zebulon" in await reviewer.read("/review/next")
    assert (await site.say("More", who=2)).text == "Re: More"
    await site.say("/forget"), await site.say("/forget yes")
    assert "zebulon" not in str(contents(site.database)).lower()
    assert "And then?" in await reviewer.read("/review/next", risk=1)


async def test_saved_cases_are_read_by_the_evaluation(site, operator):
    for text in ("Who was 居里?", "Where was she born?", "Her shoe size?"):
        await site.say(text)
    assert "Warsaw</textarea>" in (await operator.get("/turns/2")).text
    await operator.do("/turns/2", "save-case", answers="Warsaw\r\n\r\n华沙")
    await operator.do("/turns/3", "save-case", answers="")
    Path("cases.jsonl").write_bytes((await operator.get("/knowledge/cases.jsonl")).content)  # noqa: ASYNC240
    with site.database.read() as connection:
        for born, size in (read_cases(Path("cases.jsonl")), logged_cases(connection, 2)[::-1]):
            assert (list(born.answers), list(size.answers)) == (["Warsaw", "华沙"], [])
            assert list(born.history) == ["Who was 居里?", "Re: Who was 居里?"]
            assert list(map(tuple, born.facts)) == [("Marie Curie", "place of birth", "Warsaw")]
    await operator.do("/knowledge/cases", "remove", case=1)
    assert [case.turn_id for case in site.rows(schema.cases)] == [3]
