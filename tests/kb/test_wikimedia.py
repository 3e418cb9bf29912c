from contextlib import closing
from datetime import timedelta
from threading import Event, Thread

import pytest
from sqlalchemy import update

from bot.jobs import running_jobs
from bot.settings import Settings
from kb import schema
from kb.errors import UserError
from kb.sources import now
from kb.wikimedia.api import Api
from kb.wikimedia.topics import list_topics, refresh_topics
from tests.bot_api import eventually
from tests.kb.wikidata_json import amount, claim, entity, link
from tests.kb.wikimedia_server import Wikimedia, error


@pytest.fixture(autouse=True)
def server(isolated, monkeypatch):
    with Wikimedia() as server:
        monkeypatch.setenv("TWINSAY_WIKIDATA_API", f"{server.url}/wikidata")
        monkeypatch.setenv("TWINSAY_WIKIPEDIA_API", f"{server.url}/{{language}}")
        monkeypatch.setenv("TWINSAY_CONTACT", "operator@example.org")
        server.put(entity("Q901", "Ada Lovelace Day"))
        server.put(
            entity("Q902", "Ada Lovelace", P22=link("Q903"), P9000=amount("+3", "Q905")),
            en="A mathematician.",
            zh="数学家。",
        )
        server.put(entity("Q903", "Byron", P19=link("Q904")), en="A poet.")
        server.put(entity("Q904", "London", P17=link("Q145")))
        server.put(entity("Q905", "cubit"))
        server.put(entity("P9000", "reach"))
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


class Waits(Event):
    def __init__(self):
        super().__init__()
        self.seconds = []

    def wait(self, timeout=None):
        self.seconds.append(timeout)


def age(database):
    with database.write() as connection:
        connection.execute(update(schema.topics).values(fetched_at=now() - timedelta(days=8)))


def test_add_brings_the_entity_its_neighbours_names_and_its_abstracts(base, kb):
    assert kb("add", "ada lovelace") == "Added Ada Lovelace (Q902): 1 entity, 2 facts, 2 passages.\n"
    assert base.facts("Ada Lovelace") == {"father": "→ Byron", "reach": "#3 cubit"}
    assert base.passages("Ada Lovelace") == ["A mathematician.", "数学家。"]
    assert base.facts("Byron") == {}


def test_expand_goes_as_many_steps_as_it_is_told(base, kb):
    kb("add", "Q902", "--expand")
    assert (base.facts("Byron"), base.facts("London")) == ({"place of birth": "→ London"}, {})
    kb("add", "Q902", "--expand", "--steps", "2")
    assert base.facts("London") == {"country": "→ United Kingdom"}


def test_expand_stops_at_its_bound_and_asks_in_batches(base, kb, server):
    parts = [f"Q{number}" for number in range(1000, 1130)]
    for part in parts:
        server.put(entity(part, f"Part {part}", P17=link("Q904")), en=f"About {part}.")
    server.put(entity("Q999", "Hub", P527=[claim(link(part)) for part in parts]))
    assert "60 entities, 189 facts, 59 passages" in kb("add", "Hub", "--expand", "--most", "60")
    assert len(base.facts("Hub")["has part"]) == 130
    assert len(server.requests) <= 12


def test_redirects_are_followed_and_missing_entities_left_out(base, kb, server):
    server.merged |= {"Q800": "Q902", "Q801": "Q903"}
    server.put(entity("Q902", "Ada", P22=link("Q801"), P25=link("Q802"), P26=link("Q9999999999")), en="Old.", zh="旧。")
    server.moved["Ada"] = "Countess"
    server.articles |= {("en", "Countess"): ("Q902", "Moved."), ("zh", "Countess"): ("Q903", "Someone else.")}
    assert "Ada (Q902)" in kb("add", "Q800")
    assert (base.facts("Q800"), base.passages("Ada")) == ({"father": "→ Byron"}, ["Moved."])


@pytest.mark.parametrize(("name", "cause"), [("Q777", "no item Q777"), ("Ada Love", "Nearest: Q901")])
def test_nothing_is_added_on_a_guess(kb, database, name, cause):
    with pytest.raises(UserError, match=cause):
        kb("add", name)
    assert list_topics(database) == []


def test_no_request_is_made_without_a_contact(kb, server, monkeypatch):
    monkeypatch.delenv("TWINSAY_CONTACT")
    with pytest.raises(UserError, match="TWINSAY_CONTACT"):
        kb("add", "Q902")
    assert server.requests == []


def test_it_waits_as_long_as_it_is_told(server):
    server.refusals += [(200, "7", error("maxlag")), (429, "90", {}), (503, None, {})]
    with closing(Api(Settings().wikimedia, waits := Waits())) as api:
        assert api.search("Byron", "en")[0]["id"] == "Q903"
        assert waits.seconds == [7, 90, 20]
        server.refusals += [(429, "Fri, 01 Jan 2999 00:00:00 GMT", {})]
        with pytest.raises(UserError, match="busy"):
            api.search("Byron", "en")


async def test_the_job_refreshes_what_is_due_and_sends_only_ids(base, kb, database, server):
    kb("add", "Ada Lovelace", "Byron")
    kb("set", "Ada Lovelace", "field", "computing")
    server.put(entity("Q902", "Ada Lovelace", P22=link("Q904")))
    server.requests.clear()
    assert (refresh_topics(database, Settings().wikimedia), server.requests) == ((0, 0), [])
    age(database)
    with running_jobs(database, Settings().wikimedia):
        await eventually(lambda: base.facts("Ada Lovelace")["father"] == "→ London")
    assert base.facts("Ada Lovelace") == {"father": "→ London", "field": "computing"}
    assert not any("search" in request for request in server.requests)


def test_a_failed_refresh_keeps_the_knowledge_and_stays_due(base, kb, database, server):
    kb("add", "Byron")
    age(database)
    server.refusals.append((500, None, {}))
    assert refresh_topics(database, Settings().wikimedia) == (0, 1)
    assert base.facts("Byron") == {"place of birth": "→ London"}
    assert kb("refresh") == "Refreshed 1 of 1.\n"


def test_the_topic_fetched_last_speaks_for_an_entity_and_each_can_be_removed(base, kb, server):
    kb("add", "Q902", "--expand")
    server.put(entity("Q903", "Byron", P19=link("Q905")))
    kb("add", "Byron")
    assert base.facts("Byron") == {"place of birth": "→ cubit"}
    kb("remove", "Byron")
    assert "Q902 Ada Lovelace" in kb("sources")
    kb("remove", "wikimedia")
    assert kb("sources") == ""
