"""The short form of `benchmarks.soak`."""

import sys

import pytest

from benchmarks.soak import soak
from tests.postgres import MISSING, programs


@pytest.mark.skipif(sys.platform != "linux", reason="the soak fills the disk in a way that only Linux allows")
@pytest.mark.parametrize(
    ("kind", "processes"),
    [("sqlite", 1), pytest.param("postgresql", 2, marks=pytest.mark.skipif(not programs(), reason=MISSING))],
)
async def test_every_message_gets_one_turn_and_its_reply(kind, processes):
    result = await soak(kind, chats=50, messages=200, kills=3, processes=processes)
    assert result.problems == []
    assert (result.turns, result.apologies) == (199, 1)
