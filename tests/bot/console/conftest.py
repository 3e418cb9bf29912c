import csv
import io

import pytest
from argon2 import PasswordHasher

from bot.console import accounts
from tests.bot.console.site import LABELS, QUIZ_LABELS, Site

MARKUP = "\"'><img src=x onerror=alert(1)></textarea>"


@pytest.fixture
def site(database, monkeypatch):
    monkeypatch.setattr(accounts, "_hasher", PasswordHasher(time_cost=1, memory_cost=8, parallelism=1))
    return Site(database)


@pytest.fixture
async def operator(site):
    return await site.join("operator", "olive")


@pytest.fixture
async def reviewer(site):
    return await site.join("reviewer", "rae")


@pytest.fixture
async def full(site, operator):
    """Something on every page, with markup in every text that people or files supply. Gives each page's address."""
    name = f"Ada {MARKUP}"
    table = io.StringIO()
    csv.writer(table).writerows([["name", f"motto {MARKUP}", "town"], [name, MARKUP, "London"]])
    site.learn(table.getvalue())
    await operator.do("/experiments", "start", name=MARKUP, control="plain", treatment="paper")
    candidate = {"entity": MARKUP, "label": MARKUP, "property": MARKUP, "backwards": False, "score": 0.5}
    trace = {
        "questions": [{"read_as": MARKUP, "confidence": 0.5, "entities": [MARKUP], "candidates": [candidate]}],
        "attempts": [
            {"text": MARKUP, "fault": MARKUP, "changed": [{"step": 0, "instead_of": MARKUP, "chosen": MARKUP}]}
        ],
        "seconds": {"select": 0.1, "say": 0.4},
    }
    facts = tuple(site.facts(name).values())
    site.log(MARKUP, name=MARKUP, text=MARKUP, facts=facts, trace=trace, seconds=0.5, variant="plain", rating=-1)
    site.log(MARKUP, name=MARKUP, outcome="declined", about=(site.entity(name).id,), variant="plain")
    await site.appeal(MARKUP, MARKUP, name=MARKUP)
    site.index()
    await operator.do("/review/1", "label", **LABELS)
    await operator.do("/review/2", "label", **QUIZ_LABELS)
    await operator.do("/review/results", "sample", size=10)
    await operator.do("/turns/1", "save-case", answers=MARKUP)
    await operator.do("/turns/1/facts/0", "replace", value=f"new {MARKUP}")
    await operator.do("/playground", "say", text=MARKUP)
    await operator.do("/playground", "say", text="/export")
    special = {
        "/knowledge/entities/{id:int}": f"/knowledge/entities/{site.entity(name).id}",
        "/turns/{id:int}/facts/{index:int}": "/turns/1/facts/1",
        "/conversations/export.{form}": "/conversations/export.csv",
        "/playground/files/{id:int}": "/playground/files/4",
        "/join/{code}": site.link(),
        "/static/{name}": "/static/console.css",
        "/{rest:path}": "/nowhere",
    }
    return lambda page: special.get(page.path) or page.path.replace("{id:int}", "1")
