import html
import io
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from bot.quiz import jobs, review, schema
from bot.quiz.anki import deck
from bot.quiz.reminders import next_time
from bot.quiz.words import QUIZ_WORDS
from bot.store.schema import now
from kb.sources import remove_source
from tests.bot.quiz.playing import open_question, says
from tests.bot_api import Chatter, eventually
from tests.engine.quiz.world import questions_about

EN = QUIZ_WORDS["en"]


def notes_in(package):
    with closing(sqlite3.connect(":memory:")) as collection:
        collection.deserialize(zipfile.ZipFile(io.BytesIO(package)).read("collection.anki2"))
        return [
            (*sides.split("\x1f"), tags.strip()) for sides, tags in collection.execute("SELECT flds, tags FROM notes")
        ]


async def test_a_missed_fact_comes_back_at_longer_and_longer_intervals(player, database, monkeypatch):
    assert EN.nothing_missed in await player("/review")
    question, moment, waits = await player.misses(), now(), []
    monkeypatch.setattr(review, "now", lambda: moment)
    for _ in range(3):
        assert (await player("/review")).endswith(f"1. {question.standalone}")
        await player(question.answer)
        assert (await player("/review")).startswith("Nothing is due now")
        with database.read() as connection:
            due_at = connection.scalar(select(schema.cards.c.due_at))
        waits.append(due_at - moment)
        moment = due_at
    assert timedelta(days=1) <= waits[0] <= waits[1] < waits[2]


async def test_a_fact_that_left_the_knowledge_is_not_reviewed(player, database):
    await player.misses()
    remove_source(database, "world")
    assert await player("/review") == EN.nothing_missed


async def test_a_reminder_comes_once_when_something_is_due_until_it_is_turned_off(bot, database):
    async def reminders_after(days):
        before = len(user.heard)
        for _ in range(2):
            jobs.send_reminders(database, now() + timedelta(days))
        await bot.settle()
        return user.heard[before:]

    user = await bot.regular(1)
    await user.ask("/remind 7:30pm Paris")
    assert await reminders_after(1) == []
    await says(bot, user, "/quiz Marie Curie, 1 question")
    await says(bot, user, "/skip")
    assert await reminders_after(5) == [EN.reminder.format(count=1)]
    await user.ask("/remind off")
    assert await reminders_after(9) == []


async def test_the_scheduler_sends_a_reminder_that_fell_due_while_the_bot_was_down(idle_bot, database, player):
    await player.misses()
    await player("/remind 8am")
    with database.write() as connection:
        connection.execute(schema.reminders.update().values(due_at=now() - timedelta(hours=1)))
    user = Chatter(idle_bot.api, 1)
    idle_bot.start()
    await eventually(lambda: user.heard)
    assert user.heard == [EN.reminder.format(count=1)]


@pytest.mark.parametrize(
    ("argument", "said"),
    [
        ("19:30 New York", "19:30 (America/New_York)"),
        ("at 12am UTC+5:30", "00:00 (UTC+05:30)"),
        ("晚上8点半 北京", "20:30 (Asia/Shanghai)"),
        ("9", "If that isn't your time zone"),
        ("25:00", EN.remind_how),
        ("9 Atlantis", "I don't know the time zone “Atlantis”"),
    ],
)
async def test_the_hour_and_zone_are_read_as_people_write_them(player, argument, said):
    assert said in await player(f"/remind {argument}")


def test_a_reminder_keeps_its_local_hour_when_the_clocks_change():
    before, after = (next_time(8 * 60, "Europe/Paris", datetime.fromisoformat(f"2026-03-{day}")) for day in (28, 29))
    assert (before.hour, after.hour) == (7, 6)


@given(
    st.integers(0, 24 * 60 - 1),
    st.sampled_from(["Europe/Paris", "Pacific/Kiritimati", "America/Santiago", "UTC-11:00"]),
    st.datetimes(datetime.fromisoformat("2024-01-01"), datetime.fromisoformat("2030-01-01")),
)
def test_the_next_reminder_is_always_within_a_day(minute, zone, moment):
    assert moment < next_time(minute, zone, moment) <= moment + timedelta(hours=25)


async def test_anki_gets_the_questions_that_were_played_and_not_the_open_one(bot, api, database):
    user = await bot.regular(1)
    await says(bot, user, "/quiz Marie Curie")
    right = open_question(database)
    await says(bot, user, right.answer)
    missed = open_question(database)
    await says(bot, user, "/skip")

    file = (await user.ask("/anki"))["document"]
    notes = notes_in(api.files[file["file_id"]])
    assert file["file_name"] == "twinsay.apkg"
    assert [(html.unescape(front), tags) for front, _, tags in notes] == [
        (right.standalone, ""),
        (missed.standalone, "missed"),
    ]


def test_markup_in_a_fact_stays_text_on_a_card(world):
    question = questions_about(world, "Marie Curie")["place of birth"].model_copy(update={"answer": "<b>Warsaw"})
    assert notes_in(deck([question], ()))[0][1] == "&lt;b&gt;Warsaw"
