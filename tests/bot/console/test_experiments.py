from collections import Counter
from datetime import timedelta

from bot.oversight.experiments import Experiment
from bot.store.schema import now
from tests.bot.console.site import LABELS


async def start(operator):
    await operator.do("/experiments", "start", name="", control="plain", treatment="paper")


def test_people_are_split_evenly():
    experiment = Experiment(1, "", ["plain", "paper"], "salt", now(), None)
    assert abs(Counter(experiment.variant_of(f"telegram:{n}") for n in range(2000))["plain"] - 1000) < 70


async def test_a_variant_holds_in_every_chat_and_after_forgetting_until_the_end(site, operator):
    await operator.refused("/experiments", "start", control="plain", treatment="plain")
    await start(operator)
    assert "still running" in await operator.refused("/experiments", "start", control="plain", treatment="cad")
    for text, chat in [("One", None), ("Two", "telegram:-5"), ("/export", None), ("/forget", None)]:
        response = await site.say(text, chat=chat)
        told = response.text + (response.document.content.decode() if response.document else "")
        assert "plain" not in told
        assert "paper" not in told
    await site.say("/forget yes"), await site.say("Three")
    await operator.do("/experiments/1", "end")
    await site.say("Four")
    first, *rest = (question.decoding for question in site.engine.questions)
    assert first in ("plain", "paper")
    assert rest == [first, first, None]


async def test_the_results_are_by_person(site, operator):
    site.log(who=9, variant="plain")
    await start(operator)
    begun = now()
    for who, variant, rounds in [(1, "plain", 1), (2, "plain", 3), (3, "paper", 11), (4, "paper", 3)]:
        for n in range(rounds):
            at = begun + timedelta(seconds=20 * n, hours=n // 10)  # the eleventh comes after a break
            site.log(who=who, variant=variant, at=at, rating=(1 if who != 2 else -1) * (n == 0))
    page = await operator.read("/experiments/1")
    assert "Rounds a person 2 0 to 14.7 7 0 to 57.8 +5 " in page
    assert "Time a person 20 s 0 to 4.6 min 110 s " in page
    assert "People past 10 rounds 0% 0% to 65.8% 50% 9.5% to 90.5% +50%" in page
    assert "Thumbs up, of ratings 50% 0% to 100% 100% no interval yet" in page
    assert "People 2 2 Turns 4 14 Most rounds 3 11" in page
    assert (await operator.get("/experiments/1")).text.count("<circle") == 4


async def test_labels_of_the_random_sample_are_kept_apart(site, operator):
    await start(operator)
    site.log(who=1, variant="plain"), site.log(who=2, variant="paper")
    assert "Drew 2" in await operator.do("/experiments/1", "sample", size=5)
    site.log(who=2, variant="paper", rating=-1), site.index()
    for item, verdict in {1: "factual", 2: "factual", 3: "spurious"}.items():
        await operator.do(f"/review/{item}", "label", **LABELS | {"verdict": verdict})
    assert "Factual 100% no interval yet 50%" in await operator.read("/experiments/1")
    assert "Factual 100% no interval yet 100%" in await operator.read("/experiments/1", labels="sampled")
