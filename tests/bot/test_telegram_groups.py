from bot.conversation.words import WORDS
from bot.store import people, schema
from bot.telegram import worker
from bot.telegram.words import NOTICES
from tests.bot_api import BOT, ApiError, Chatter, eventually

NAME = BOT["username"]
ANONYMOUS_ADMIN = 1087968824


async def test_the_bot_speaks_and_stores_only_when_addressed(bot, api, scripted):
    member = Chatter(api, 1, group=-5)
    chatter = member.say("Just chatting")
    member.edit(chatter, "Just chatting, edited")
    for text in ("/ask@other_bot Hello", "/weather", f"@{NAME}_2 hello", f"mail@{NAME}"):
        member.say(text)
    member.say("To someone else", reply_to_message=chatter["message"])
    member.send(dice={"emoji": "🎲", "value": 1})
    await bot.settle()
    assert bot.rows(schema.inbox) == []

    answer = await member.ask("/ask One")
    await member.ask(f"/ask@{NAME.upper()} Two")
    await member.ask(f"@{NAME}, Three")
    # Replies form a thread, which is not a topic: Telegram would refuse its id.
    last = await member.ask("Four", reply_to_message=answer, message_thread_id=answer["message_id"])
    assert scripted.asked == ["One", "Two", "Three", "Four"]
    assert last["reply_to_message"]["text"] == "Four"


async def test_topics_and_private_chats_keep_their_own_history(bot, api, scripted):
    await Chatter(api, 1).ask("A secret")
    first, second = Chatter(api, 1, group=-5, topic=10), Chatter(api, 1, group=-5, topic=20)
    assert (await first.ask("/why"))["text"] == WORDS["en"].nothing_to_explain
    await first.ask("/ask In ten")

    answer = await second.ask("/ask In twenty")
    assert (answer["message_thread_id"], scripted.last_history) == (20, [])
    await Chatter(api, 2, group=-5, topic=10).ask("/ask Someone else in ten")
    assert scripted.last_history == ["In ten"]

    await second.press(answer, "Why?")
    await bot.settle()
    assert second.chat.from_bot[-1]["message_thread_id"] == 20


async def test_an_anonymous_admin_speaks_as_the_group(bot, api):
    admin = Chatter(api, ANONYMOUS_ADMIN, group=-5)
    admin.user["is_bot"] = True
    await admin.ask("/ask Hello", sender_chat=admin.chat.json)
    assert bot.turns()[0]["account"] == "telegram:-5"


async def test_an_upgraded_group_keeps_its_admission_and_history(private_bot, api, database, scripted):
    with database.write() as connection:
        people.admit_group(connection, "telegram:-5")
    before, after = Chatter(api, 1, group=-5), Chatter(api, 1, group=-1005)
    await before.ask("/ask Before")
    before.send(migrate_to_chat_id=-1005)
    after.send(migrate_from_chat_id=-5)

    await after.ask("/ask After")
    assert scripted.last_history == ["Before"]


async def test_a_reply_follows_a_group_that_was_upgraded_meanwhile(bot, api, scripted):
    before, after = await bot.regular(1, group=-5), Chatter(api, 1, group=-1005)
    before.chat.refusal = ApiError(400, "Bad Request: group chat was upgraded", migrate_to_chat_id=-1005)
    before.say("/ask Before")
    await eventually(lambda: after.heard)

    await after.ask("/ask After")
    assert (after.heard, scripted.last_history) == (["Re: Before", "Re: After"], ["Before"])


async def test_a_deleted_question_is_still_answered(bot):
    member = await bot.regular(1, group=-5)
    del member.chat.messages[member.say("/ask Gone")["message"]["message_id"]]
    await bot.settle()
    assert member.heard == ["Re: Gone"]


async def test_on_joining_it_says_once_how_to_ask_and_who_may(private_bot, api):
    adder = Chatter(api, 1, group=-5)
    before, after = {"status": "left", "user": BOT}, {"status": "member", "user": BOT}
    date = adder.send(new_chat_members=[BOT])["message"]["date"]
    change = {"chat": adder.chat.json, "from": adder.user, "date": date}
    api.push(my_chat_member={**change, "old_chat_member": before, "new_chat_member": after})
    adder.send(new_chat_members=[adder.user])
    await private_bot.settle()

    (greeting,) = adder.heard
    assert f"/ask@{NAME}" in greeting
    assert greeting.endswith(f"{NOTICES['en'].mentions_hidden}\n\n{NOTICES['en'].not_admitted}")


async def test_others_go_ahead_of_a_flood_which_keeps_its_order(bot, scripted, monkeypatch):
    monkeypatch.setattr(worker, "FLOOD_PAUSE_SECONDS", 0)
    flooder, other = await bot.regular(1, group=-5), await bot.regular(2, group=-5)
    await bot.settle()
    for number in range(8):
        flooder.say(f"/ask {number}")
    other.say("/ask Mine")
    await bot.settle()
    assert scripted.asked == ["0", "1", "2", "Mine", "3", "4", "5", "6", "7"]
