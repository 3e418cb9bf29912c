import subprocess
import sys
import textwrap
from random import Random
from threading import Event, Thread

import pytest
from sqlalchemy import select

from kb import schema
from kb.database import LongWrite
from kb.errors import UserError
from kb.lookup import reading
from kb.records import Name, Statement
from kb.sources import live_sources, load_source, remove_source, unreported
from kb.starter import STARTER, load_starter_once


def ada(city):
    return [Name("ada", "Ada"), Statement("ada", "city", city)]


def stored_sources(database):
    with database.read() as connection:
        return {source for table in schema.SOURCE_TABLES for source in connection.scalars(select(table.c.source_id))}


def test_readers_see_the_old_source_until_the_new_one_is_whole(base, database):
    load_source(database, "a", ada("Oslo"), unreported)
    before, seen = base.version(), []
    with reading(database) as earlier:
        report = load_source(database, "a", ada("Rome"), lambda *_: seen.append(base.facts("Ada")["city"]))
        assert [fact.text for fact in earlier.facts([earlier.find("Ada")[0].id])] == ["Oslo"]
    assert (set(seen), base.facts("Ada"), report.replaced) == ({"Oslo"}, {"city": "Rome"}, True)
    assert stored_sources(database) == base.version() != before


def test_a_killed_import_changes_nothing_and_is_cleared_by_the_next(base, database):
    load_source(database, "a", ada("Oslo"), unreported)
    script = f"""
        import os
        from kb.database import Database
        from kb.records import Statement
        from kb.sources import load_source
        database = Database({str(database.engine.url)!r})
        load_source(database, "a", [Statement("ada", "city", "Rome")], lambda *_: os._exit(9))
    """
    assert subprocess.run([sys.executable, "-c", textwrap.dedent(script)]).returncode == 9
    assert base.facts("Ada") == {"city": "Oslo"}
    assert len(stored_sources(database)) == 2
    load_source(database, "a", ada("Bonn"), unreported)
    assert stored_sources(database) == base.version()


def test_the_later_of_two_imports_wins(base, database):
    with pytest.raises(UserError, match="taken over"):
        load_source(database, "a", ada("Oslo"), lambda *_: load_source(database, "a", ada("Rome"), unreported))
    assert base.facts("Ada") == {"city": "Rome"}


def test_removal_leaves_no_row_even_in_several_batches(database, monkeypatch):
    monkeypatch.setattr("kb.sources.BATCH_ROWS", 3)
    load_source(database, "a", [Statement("ada", "knows", str(number)) for number in range(10)], unreported)
    assert remove_source(database, "a")
    assert stored_sources(database) == set()
    assert not remove_source(database, "a")


def test_a_long_write_lets_another_writer_in(database):
    writer, holding, written = LongWrite(database), Event(), Event()

    def write():
        holding.wait()
        with database.write():
            written.set()

    other = Thread(target=write)
    other.start()
    for _ in range(200):
        with writer.step():
            holding.set()
            if written.wait(0.05):
                break
    got_in = written.is_set()
    other.join()
    assert got_in


def test_the_starter_loads_once_and_stays_removed(base, database):
    load_starter_once(database, unreported)
    assert base.facts("法国")["capital"] == "→ Paris"
    remove_source(database, STARTER)
    load_starter_once(database, unreported)
    assert live_sources(database) == []


def test_text_that_postgresql_refuses_does_not_stop_an_import(base):
    long_word = Random(0).randbytes(6000).hex()
    base.load("key.md", f"# Key\n\nThe key is {long_word}.\n")
    base.load("nul.nt", '<http://example.org/A%00B> <http://example.org/note> "a\\u0000b" .\n')
    assert long_word in base.passages("Key")[0]
    assert base.facts("AB") == {"note": "ab"}
