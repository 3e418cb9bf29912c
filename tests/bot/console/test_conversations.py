import csv
import io
import json
from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from bot.console.pages import conversations as pages
from bot.oversight.index import search
from bot.store import log
from bot.store.schema import now, turns
from kb.text import folded_words
from tests.bot.scripted import BIRTHPLACE


async def found(operator, **query):
    return await operator.linked("/conversations", r"#turn-(\d+)", **query)


async def test_search_reads_english_and_chinese(site, operator):
    site.log("Which rivers flow through Zürich?", text="The Limmat.")
    site.log("故宫的门票多少钱？", text="六十元。")
    site.log("Is C++ a river?", text="宫门")
    expected = {
        **{"river": [3, 1], "ZURICH limmat": [1], "c++": [3], "rivers 门票": [], "riv": []},
        **{"门票": [2], "門票": [2], "宫": [3, 2], "故宫的门票": [2], "宫门": [3], "六十元": [2]},
        **{'"river" OR *': [], "river*": [3, 1], "%": []},
    }
    assert {words: await found(operator, q=words) for words in expected} == expected


@given(st.text(st.sampled_from('ab 1é+#&"*-。宫門票'), max_size=12))
def test_a_message_is_found_by_its_own_words(text):
    summary = dict.fromkeys(("ups", "downs", "person_id", "outcome", "variant", "experiment_id"), 0)
    assert search.query_terms(text) <= search.terms_of(summary, text, [])
    assert bool(search.query_terms(text)) == bool(folded_words(text))


async def test_filters_combine_and_follow_a_changed_rating(site, operator):
    today = now()
    site.log("tea", at=today - timedelta(days=9), variant="plain", rating=1)
    site.log("tea", who=2, at=today - timedelta(days=5), variant="paper", outcome="declined", rating=-1)
    site.log("tea", variant="paper")
    day = (today - timedelta(days=5)).date()
    assert await found(operator, since=day) == [3, 2]
    assert await found(operator, q="tea", until=day) == [2, 1]
    assert await found(operator, person=1) == [3, 1]
    assert await found(operator, outcome="declined") == [2]
    assert await found(operator, q="tea", variant="paper", rating="none", person=1) == [3]
    assert await found(operator, rating="down") == [2]
    site.rate(1, -1)
    assert (await found(operator, rating="down"), await found(operator, rating="up")) == ([2, 1], [])
    assert "must be a date" in (await operator.get("/conversations?since=yesterday")).text


async def test_pages_and_exports_leave_out_nothing(site, operator, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_ROWS", 3)
    monkeypatch.setattr(pages, "EXPORT_BATCH", 2)
    for number in range(7):
        site.log(f"tea {number}")
    site.log("coffee")
    assert await operator.linked("/conversations", r"before=(\d+)", q="tea") == [5]
    assert await found(operator, q="tea", before=5) == [4, 3, 2]
    exported = (await operator.get("/conversations/export.jsonl?q=tea")).text.splitlines()
    assert [json.loads(line)["id"] for line in exported] == [7, 6, 5, 4, 3, 2, 1]
    for query, shown in {"": [6, 7, 8], "before=6": [3, 4, 5], "after=2": [3, 4, 5]}.items():
        assert await operator.linked(f"/conversations/1?{query}", r'/turns/(\d+)"') == shown


async def test_a_spreadsheet_gets_no_formula_and_reads_chinese(site, operator):
    typed = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " ＝1", '故宫,"\r\n=2']
    for who, text in enumerate(typed):
        site.log(text, who, name=text, text=text)
    content = (await operator.get("/conversations/export.csv")).content
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))[::-1]
    assert tuple(rows[0]) == log.FIELDS
    for field in ("question", "name", "text"):
        assert [row[field] for row in rows] == [*(f"'{text}" for text in typed[:-1]), typed[-1]]


async def test_a_transcript_has_the_quiz_in_its_place(site, operator):
    await site.say("Hello")
    await site.appeal()
    await site.say("Goodbye")
    page = await operator.read("/conversations/1")
    places = [page.index(words) for words in ("Re: Hello", "Where was Marie Curie born?", "wrong Paris", "Goodbye")]
    assert places == sorted(places)


async def test_a_replay_has_the_same_history_and_is_not_logged(site, operator):
    for text in ("One", "Where was she born?", "Later"):
        await site.say(text)
    page = await operator.do("/turns/2", "replay", decoding="paper")
    assert (site.engine.last_history, site.engine.questions[-1].decoding) == (["One"], "paper")
    assert page.count(f"· {BIRTHPLACE.property} ·") == 2
    assert len(site.rows(turns)) == 3


async def test_the_overview_counts_the_period(site, operator):
    site.log(at=now() - timedelta(days=40), who=9)
    site.log(at=now() - timedelta(days=2), seconds=2, rating=1)
    site.log(who=2, seconds=2, wording="fallback", rating=-1)
    site.log(who=2, seconds=2, rating=1)
    site.log(who=2, seconds=8, outcome="declined")
    await site.appeal()
    await site.appeal(given="Warsaw")
    page = await operator.read("/")
    assert "Turns 6 People 2 Answered 75% Thumbs up 66.7% Median latency 2 s Quiz answers right 50%" in page
    assert f"{now().date()}: Answered 2, Declined 1, Clarify 0, Chat 2" in page
    assert f"{now().date()}: Fallbacks 50%" in page
    assert "Turns 7 People 3" in await operator.read("/", days=90)


async def test_the_playground_chats_quizzes_and_rates(site, operator):
    assert "planet element" in await operator.do("/playground", "say", text="Mercury?")
    assert "1 down" in await operator.do("/playground", "down", turn=1)
    await operator.refused("/playground", "up", turn=site.log())
    assert "Where was Ada born?" in await operator.do("/playground", "say", text="/quiz Ada")
    assert "Where was Ada born?" not in await operator.do("/playground", "clear")
    assert "Re: Warsaw" in await operator.do("/playground", "say", text="Warsaw"), "the quiz has ended"
    await operator.do("/playground", "say", text="/forget")
    assert "Your data is erased" in await operator.do("/playground", "say", text="/forget yes")
    assert [turn.id for turn in site.rows(turns)] == [2]
