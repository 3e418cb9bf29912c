"""/export and /forget. Both are for a private chat: in a group, anyone could read the file or press the button."""

import gzip
import io
from datetime import datetime, time, timedelta
from typing import NamedTuple

from sqlalchemy import Connection

from bot.conversation.call import Call, Handler
from bot.conversation.messages import Document, Message, Response
from bot.oversight import standing
from bot.store import people
from bot.store.schema import now, turns
from engine.dialogue import Choice, Language

TIME_TO_CONFIRM = timedelta(minutes=10)
PLAIN_BYTES = 5 * 2**20
MOST_BYTES = 45 * 2**20  # Telegram takes 50 MB


class _Words(NamedTuple):
    in_private: str
    nothing: str
    exported: str
    too_large: str
    confirm: str
    yes: str
    no: str
    erased: str
    kept: str


_WORDS: dict[Language, _Words] = {
    "en": _Words(
        in_private="Send me that command in a private chat.",
        nothing="I hold nothing about you.",
        exported="Here is everything I hold about you, one record a line.",
        too_large="Your data is too large to send here. Whoever runs this bot can give you a copy.",
        confirm=(
            "This erases your name, your questions and my replies, your ratings, and your quiz results, in every chat."
            " It can't be undone; /export gives you a copy first. To go ahead, send /forget yes"
        ),
        yes="Erase my data",
        no="Keep it",
        erased="Your data is erased. The messages in this chat are yours to delete.",
        kept="Nothing was erased.",
    ),
    "zh": _Words(
        in_private="请在私聊中向我发送这个命令。",
        nothing="我没有保存你的任何数据。",
        exported="这是我保存的关于你的全部数据，每行一条记录。",
        too_large="你的数据太大，无法在这里发送。机器人的运营者可以为你提供副本。",
        confirm=(
            "这会删除你在所有聊天中的姓名、提问和我的回复、评价以及测验成绩，且无法恢复。"
            "你可以先用 /export 获取副本。确认删除请发送 /forget yes"
        ),
        yes="删除我的数据",
        no="保留",
        erased="你的数据已删除。本聊天中的消息可由你自行删除。",
        kept="没有删除任何数据。",
    ),
}


def _export(call: Call) -> str | Response:
    from bot.oversight.erasure import lines_about  # slow to import, and seldom needed

    words, person_id = _WORDS[call.language], people.find(call.connection, call.message.sender.account)
    if call.message.in_group or person_id is None:
        return words.in_private if call.message.in_group else words.nothing
    packed = io.BytesIO()
    with gzip.open(packed, "wb", compresslevel=3) as file:
        for line in lines_about(call.connection, person_id):
            file.write(line)
            if packed.tell() > MOST_BYTES:
                return words.too_large
        is_small = file.tell() <= PLAIN_BYTES
    if is_small:
        return Response(words.exported, document=Document("my-data.jsonl", gzip.decompress(packed.getvalue())))
    return Response(words.exported, document=Document("my-data.jsonl.gz", packed.getvalue()))


def _forget(call: Call) -> str | Response:
    from bot.oversight.erasure import forget

    words, person_id = _WORDS[call.language], people.find(call.connection, call.message.sender.account)
    if call.message.in_group or person_id is None:
        return words.in_private if call.message.in_group else words.nothing
    if _confirmed_by(call.connection, call.message, call.argument):
        forget(call.connection, person_id)
        return words.erased
    answer = call.argument.casefold()
    standing.change(call.connection, person_id, confirm_by=None if answer == "no" else now() + TIME_TO_CONFIRM)
    if answer == "no":
        return words.kept
    buttons = Choice(label=words.yes, message="/forget yes"), Choice(label=words.no, message="/forget no")
    return Response(words.confirm, buttons=buttons)


def erase_ahead(connection: Connection, message: Message, answer: str) -> bool:
    """A batch of a confirmed erasure, so that a long log holds up nobody else. False once only the last step is left.

    Today's turns wait for that step, which counts them against the allowance.
    """
    from bot.oversight.erasure import erase_turns

    person_id, midnight = _confirmed_by(connection, message, answer), datetime.combine(now(), time())
    if person_id is None:
        return False
    standing.change(connection, person_id, confirm_by=now() + TIME_TO_CONFIRM)  # it must not lapse half-way
    return erase_turns(connection, (turns.c.person_id == person_id) & (turns.c.created_at < midnight))


def _confirmed_by(connection: Connection, message: Message, answer: str) -> int | None:
    held = standing.of(connection, message.sender.account)
    is_yes = answer.casefold() == "yes" and not message.in_group
    return held.id if is_yes and held and held.confirm_by and held.confirm_by > now() else None


HANDLERS: dict[str, Handler] = {"export": _export, "forget": _forget}
