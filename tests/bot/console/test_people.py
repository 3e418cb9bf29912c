import re
from datetime import timedelta

from bot.oversight import digest
from bot.store.schema import now, outbox
from tests.bot_api import Chatter


async def test_an_invitation_admits_and_a_block_silences(api, site, operator, private_bot):
    link = await operator.submit("/people", "invite")
    guest = Chatter(api, 7)
    await guest.ask(f"/start {re.search(r'[?]start=([0-9a-f]+)', link.text)[1]}")
    assert (await guest.ask("One"))["text"] == "Re: One"
    for action, undo in (("block", "unblock"), ("uninvite", "admit")):
        await operator.do("/people/1", action)
        guest.say("Ignored")
        await private_bot.settle()
        await operator.do("/people/1", undo)
    await guest.ask("Two")
    assert guest.heard[1:] == ["Re: One", "Re: Two"]


async def test_an_allowance_is_for_a_day_and_outlasts_forgetting(site, operator):
    site.log(at=now() - timedelta(days=1))
    await operator.do("/people", "allowance", allowance=1)
    assert (await site.say("One")).turn
    assert "limit of 1" in (await site.say("Two")).text
    await site.say("/forget"), await site.say("/forget yes")
    assert "limit of 1" in (await site.say("Two")).text
    await operator.do("/people/1", "allowance", allowance=2)
    assert (await site.say("Two")).turn
    assert "whole number" in await operator.refused("/people/1", "allowance", allowance=-1)


async def test_a_block_outlasts_erasure(site, operator):
    site.log(name="Zebulon")
    assert await operator.linked("/people", r"/people/(\d+)", q="zebu") == [1]
    await operator.do("/people/1", "block")
    await operator.refused("/people/1", "erase")
    assert "Zebulon" not in await operator.do("/people/1", "erase", sure="on")
    assert (await site.say("Hello")).text == ""


async def test_the_owner_gets_one_digest_a_day(site, operator, bot, api):
    await Chatter(api, 1).ask(f"/start {bot.code()}")
    await bot.settle(), await bot.stop()
    site.log(rating=1), site.log("What is a quark?", outcome="declined"), site.index()
    tomorrow = now().replace(hour=23, minute=30) + timedelta(days=1)

    def sent(at):
        with site.database.write() as connection:
            digest.send_if_due(connection, at)
        return [(row.chat_id, row.text) for row in site.rows(outbox)]

    assert sent(tomorrow) == []
    await operator.do("/settings", "digest", hour=23)
    ((chat, text),) = sent(tomorrow)
    assert chat == 1
    assert all(part in text for part in ("Turns: 2", "Declined: 1", "👍 1", "What is a quark? (1)"))
    assert (len(sent(tomorrow)), len(sent(tomorrow + timedelta(days=3)))) == (1, 2)
    assert "owner" in await operator.refused("/people/1", "block")
