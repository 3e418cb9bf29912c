import re
from datetime import timedelta

from bot.conversation.words import WORDS
from bot.store import invitations, people, schema
from bot.store.people import Role
from tests.bot_api import BOT, Chatter

EN = WORDS["en"]


async def owner_of(bot, user_id=1):
    owner = Chatter(bot.api, user_id)
    assert (await owner.ask(f"/start {bot.code()}"))["text"].startswith(EN.now_owner)
    return owner


async def test_a_stranger_is_neither_answered_nor_remembered(private_bot, api):
    stranger = Chatter(api, 9)
    stranger.say("Hello?")
    stranger.say("/invite")
    await private_bot.settle()
    assert private_bot.rows(schema.inbox) == []

    for text in ("/start", "/start guess", "Hello again?"):
        stranger.say(text)
    assert await stranger.send_callback(1, "up:1") == EN.private
    await private_bot.settle()
    assert stranger.heard == [EN.private, EN.bad_invitation]
    assert private_bot.rows(schema.people) == []


async def test_the_owners_code_is_stored_hashed_and_works_once(private_bot, api):
    code = private_bot.code()
    assert code not in str(private_bot.rows(schema.invitations))

    owner, latecomer = Chatter(api, 1), Chatter(api, 2)
    owner.say(f"/start {code}")
    owner.say("Sent before the link was handled")
    await private_bot.settle()

    assert owner.heard[0].startswith(EN.now_owner)
    assert owner.heard[0].count(EN.logged) == 1
    assert owner.heard[1] == "Re: Sent before the link was handled"
    assert (await latecomer.ask(f"/start {code}"))["text"] == EN.bad_invitation


async def test_a_replaced_or_expired_code_admits_nobody(private_bot, api, monkeypatch):
    replaced = private_bot.code()
    monkeypatch.setitem(invitations.LIFETIME, Role.OWNER, timedelta(seconds=-1))
    for code in (replaced, private_bot.code()):
        assert (await Chatter(api, 1).ask(f"/start {code}"))["text"] == EN.bad_invitation


async def test_a_new_owners_code_hands_the_bot_over(private_bot):
    await owner_of(private_bot, 1)
    await owner_of(private_bot, 2)
    assert [person.role for person in private_bot.rows(schema.people)] == [Role.MEMBER, Role.OWNER]


async def test_the_owner_invites_one_person_who_cannot_invite(private_bot, api):
    owner, friend = await owner_of(private_bot), Chatter(api, 2)
    code = re.search(rf"https://t.me/{BOT['username']}\?start=(\w+)", (await owner.ask("/invite"))["text"])[1]
    await owner.ask(f"/start {code}")  # trying it out neither spends it nor demotes them

    assert (await friend.ask(f"/start {code}"))["text"].startswith(EN.now_member)
    assert (await friend.ask("Hello"))["text"] == "Re: Hello"
    assert (await friend.ask("/invite"))["text"] == EN.owner_only
    assert (await Chatter(api, 3).ask(f"/start {code}"))["text"] == EN.bad_invitation
    assert "https://t.me/" in (await owner.ask("/invite"))["text"]


async def test_an_invited_groups_members_are_admitted_there_only(private_bot, api, scripted):
    await owner_of(private_bot)
    member = Chatter(api, 2, group=-5)
    member.say("/ask Too early")
    await private_bot.settle()

    assert (await Chatter(api, 1, group=-5).ask("/invite"))["text"].startswith(EN.group_admitted)
    member.say("/ask In the group")
    Chatter(api, 2).say("In private")
    Chatter(api, 2, group=-6).say("/ask In another group")
    await private_bot.settle()
    assert scripted.asked == ["In the group"]


async def test_open_access_does_not_outlast_the_setting(bot, scripted):
    visitor = await bot.regular(1)
    await bot.settle()
    await bot.stop()
    bot.start(access="invite")
    visitor.say("Still there?")
    await bot.settle()
    assert scripted.asked == []


async def test_someone_who_is_no_longer_admitted_can_still_have_their_data(private_bot, api, database):
    with database.write() as connection:
        people.meet(connection, people.Sender("telegram:1"))
    known, stranger = Chatter(api, 1), Chatter(api, 2)
    for chatter in (known, stranger):
        chatter.say("/export")
    await private_bot.settle()
    assert (len(known.heard), stranger.heard) == (1, [])
