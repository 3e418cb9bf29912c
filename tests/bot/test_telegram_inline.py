import pytest

from bot.store import people, schema
from bot.store.people import Role, Sender
from kb.records import Abstract, Kind, Name, Statement
from kb.sources import load_source, unreported
from tests.bot_api import Chatter

FRANCE = [
    Name("fr", "France", "en", True),
    Name("fr", "法国", "zh", True),
    Name("motto", "motto", "en", True),
    Abstract("fr", "country in Europe", "en", True),
    Statement("fr", "motto", "<b>Liberté</b> {x}", Kind.TEXT, ""),
]


@pytest.fixture
def member(private_bot, api, database):
    load_source(database, "atlas", FRANCE, unreported)
    with database.write() as connection:
        people.grant(connection, Sender("telegram:1"), Role.MEMBER)
    return Chatter(api, 1)


async def test_a_name_or_its_beginning_gives_a_card_and_stores_nothing(private_bot, member, api, scripted):
    for typed in ("France", "fra"):
        assert await member.type_inline(typed) == ["France\ncountry in Europe\nmotto: <b>Liberté</b> {x}"]
    assert (await member.type_inline("法国"))[0].startswith("法国\n")
    assert await member.type_inline("") == await member.type_inline("Atlantis") == []
    assert all(answer.is_personal for answer in api.inline_answers.values())
    assert (scripted.asked, private_bot.rows(schema.inbox)) == ([], [])


async def test_a_question_is_answered_without_the_private_history(member, scripted):
    await member.ask("A secret")
    assert await member.type_inline("Where was she born?") == ["Where was she born?\nShe was born in Warsaw."]
    assert scripted.last_history == []


async def test_a_stranger_gets_nothing(member, api, scripted):
    stranger = Chatter(api, 2)
    assert await stranger.type_inline("France") == await stranger.type_inline("France?") == scripted.asked == []
