import asyncio
import json
from datetime import timedelta
from pathlib import Path

from sqlalchemy import delete, inspect, text, update

from bot.console import jobs
from bot.conversation.words import WORDS
from bot.installation import database_file
from bot.oversight import erasure, schema
from bot.oversight.index.schema import derived, search, spans
from bot.quiz.schema import quizzes
from bot.settings import Settings
from bot.store.schema import now, turns
from tests.bot.console.site import LABELS, QUIZ_LABELS
from tests.bot_api import Chatter

THEM = 7700112233
TRACES = ("zebulon", "xylophon", "饕餮", "quagga", str(THEM))


def everything(database):
    """Every row of every table that the database has, the search index's own included."""
    with database.read() as connection:
        names = inspect(connection).get_table_names()
        return {name: connection.execute(text(f'SELECT * FROM "{name}"')).all() for name in names}


def traces_in(database):
    found = {
        (name, trace) for name, rows in everything(database).items() for trace in TRACES if trace in str(rows).lower()
    }
    for path in filter(Path.is_file, database_file(Settings()).parent.rglob("*")):
        found |= {(path.name, trace) for trace in TRACES if trace.encode() in path.read_bytes().lower()}
    return found


def totals(site):
    return {table.name: site.rows(table) for table in derived.sorted_tables if table is not spans}


async def lives_a_little(site, operator):
    """As a person who leaves something in every table, beside another who stays."""
    them = {"who": THEM, "name": "Zebulon"}
    await operator.do("/experiments", "start", control="plain", treatment="paper")
    others = site.log("A question that stays", who=2, variant="plain")
    own = (await site.say("Who plays the xylophone? 饕餮", **them)).turn.id
    await site.say("A xylophone in a group", chat="telegram:-5", **them)
    site.log("The xylophone's inventor?", outcome="declined", **them)
    await site.appeal(given="quagga", **them)
    await site.say("/skip", **them), await site.say("/remind 09:00", **them)
    site.rate(own, -1, THEM), site.rate(others, 1, THEM), site.index()
    for item in site.rows(schema.items):
        if item.turn_id != others:
            await operator.do(f"/review/{item.id}", "label", **(LABELS if item.turn_id else QUIZ_LABELS))
    await operator.do(f"/turns/{own}", "save-case", answers="quagga")
    await operator.do("/knowledge/gaps", "dismiss", gap=(await operator.fields("/knowledge/gaps", "gap"))[0])


async def test_a_newcomer_is_told_once_of_the_log(site):
    said = [(await site.say(words)).text for words in ("One", "Two")]
    assert [WORDS["en"].logged in words for words in said] == [True, False]


async def test_an_export_has_their_data_and_nobody_elses(site, operator):
    await lives_a_little(site, operator)
    assert not (await site.say("/export", who=THEM, chat="telegram:-5", name="Zebulon")).document
    content = (await site.say("/export", who=THEM, name="Zebulon")).document.content
    kinds = {json.loads(line)["kind"] for line in content.splitlines()}
    assert kinds >= {"person", "turn", "rating", "quiz", "quiz_question", "quiz_attempt", "quiz_appeal", "quiz_card"}
    assert all(trace in content.decode().lower() for trace in TRACES)
    assert b"stays" not in content
    assert (await operator.get("/people/2/data.jsonl")).content == content


async def test_forgetting_waits_for_a_yes_in_private(site):
    site.log()
    await site.say("/forget yes"), await site.say("/forget yes", chat="telegram:-5"), await site.say("/forget no")
    await site.say("/forget yes")
    with site.database.write() as connection:
        connection.execute(update(schema.standings).values(confirm_by=now()))
    await site.say("/forget yes")
    assert len(site.rows(turns)) == 1
    await site.say("/forget yes")
    assert site.rows(turns) == []


async def test_a_long_log_is_erased_in_steps_between_which_others_are_served(site, monkeypatch):
    monkeypatch.setattr(erasure, "BATCH", 1)
    for _ in range(40):
        site.log(at=now() - timedelta(days=2))
    await site.say("/forget")
    forgetting = asyncio.create_task(site.say("/forget yes"))
    await site.say("/help", who=2)
    assert not forgetting.done()
    assert (await forgetting).text.startswith("Your data is erased")
    assert site.rows(turns) == []


async def test_forgetting_leaves_nothing_in_any_table_index_or_file(site, operator, idle_bot, api):
    await lives_a_little(site, operator)
    assert {"turn", "person", "index_search", "quiz_attempt", "saved_case"} <= dict(traces_in(site.database)).keys()
    idle_bot.start()
    them = Chatter(api, THEM)
    await them.ask("Mercury?"), await them.ask("/export")
    await them.press(await them.ask("/forget"), "Erase my data")
    await idle_bot.settle(), await idle_bot.stop()
    erasure.scrub(site.database)

    assert them.heard[-1].startswith("Your data is erased")
    assert traces_in(site.database) == set()
    left = {name: len(rows) for name, rows in everything(site.database).items() if rows}
    theirs_alone = ("quiz", "review", "rating", "saved_case", "closed_gap", "standing", "offer", "outbox", "index_gap")
    assert [name for name in left if name.startswith(theirs_alone)] == []
    assert {left[name] for name in ("person", "turn", "conversation", "index_search", "index_subject")} == {1}
    assert "A question that stays" in await operator.read("/conversations", q="stays", rating="none")


async def test_the_index_after_an_erasure_is_as_if_built_afresh(site, operator):
    await lives_a_little(site, operator)
    await operator.do("/people/2", "erase", sure="on")
    kept = totals(site)
    with site.database.write() as connection:
        for table in (search, *derived.sorted_tables):
            connection.execute(delete(table))
    site.index()
    assert totals(site) == kept


async def test_a_member_who_is_forgotten_may_come_back(site, operator, private_bot, api):
    site.log("xylophone", who=THEM, name="Zebulon")
    await operator.do("/people/1", "admit")
    await operator.do("/people/1", "erase", sure="on")
    assert not any(trace in str(everything(site.database)["person"]).lower() for trace in TRACES)
    assert (await Chatter(api, THEM).ask("Hello"))["text"] == f"Re: Hello\n\n{WORDS['en'].logged}"


async def test_retention_is_off_until_it_is_set(site, operator):
    site.log("xylophone", at=now() - timedelta(days=4000), rating=-1)
    site.log("recent", at=now() - timedelta(days=29))
    await site.appeal(given="quagga")
    with site.database.write() as connection:
        connection.execute(update(quizzes).values(created_at=now() - timedelta(days=32)))
    site.index()
    await operator.refused("/settings", "retention", days=30)
    jobs.expire(site.database)
    assert len(site.rows(turns)) == 3
    await operator.do("/settings", "retention", days=30, sure="on")
    jobs.expire(site.database), erasure.scrub(site.database)
    assert [turn.id for turn in site.rows(turns)] == [2, 3]
    assert traces_in(site.database) == set()
