"""The owner's daily message in Telegram."""

from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta

from sqlalchemy import Connection, func, select

from bot.conversation.messages import Response
from bot.oversight import activity, gaps, options
from bot.oversight.options import Option
from bot.quiz.schema import appeals
from bot.store.conversations import Place
from bot.store.people import Role
from bot.store.schema import people
from bot.telegram import outside
from engine.dialogue import Language

LISTED_GAPS = 3
_WORDS: dict[Language, tuple[str, str]] = {
    "en": (
        "Digest for {day} (UTC)\n\nTurns: {turns:,}\nPeople: {people:,}\nAnswered: {answered:,}\n"
        "Declined: {declined:,}\n👍 {ups:,}  👎 {downs:,}\nQuiz answers: {quiz_answers:,}, right: {quiz_right:,}\n"
        "Appeals waiting: {appeals:,}",
        "Asked most often, and missing from the knowledge:",
    ),
    "zh": (
        "{day} 每日摘要（UTC）\n\n对话轮数：{turns:,}\n人数：{people:,}\n已回答：{answered:,}\n"
        "未能回答：{declined:,}\n👍 {ups:,}  👎 {downs:,}\n测验作答：{quiz_answers:,}，答对：{quiz_right:,}\n"
        "待处理的申诉：{appeals:,}",
        "最常被问到、但知识库缺少的内容：",
    ),
}


def hour(connection: Connection) -> int | None:
    due = options.get(connection, Option.DIGEST_DUE)
    return None if due is None else datetime.fromtimestamp(due, UTC).hour


def set_hour(connection: Connection, new_hour: int | None, at: datetime) -> None:
    """In UTC. None turns the digest off."""
    if new_hour is None:
        options.put(connection, Option.DIGEST_DUE, None)
    else:
        day = at.date() + timedelta(days=at.hour >= new_hour)
        options.put(connection, Option.DIGEST_DUE, int(datetime.combine(day, time(new_hour), UTC).timestamp()))


def is_due(connection: Connection, at: datetime) -> bool:
    due = options.get(connection, Option.DIGEST_DUE)
    return due is not None and due <= at.replace(tzinfo=UTC).timestamp()


def send_if_due(connection: Connection, at: datetime) -> None:
    """Once, however many days were missed and however many processes try."""
    due, its_hour = options.get(connection, Option.DIGEST_DUE), hour(connection)
    if due is None or not is_due(connection, at) or not options.take(connection, Option.DIGEST_DUE, due):
        return
    set_hour(connection, its_hour, at)
    if owner := connection.execute(select(people).where(people.c.role == Role.OWNER)).first():
        text = _text(connection, at.date() - timedelta(days=1), owner.language or "en")
        outside.post(connection, Place(owner.account), Response(text))


def _text(connection: Connection, day: date, language: Language) -> str:
    figures, heading = _WORDS[language]
    counts = activity.by_day(connection, day, day)[day]
    counts["appeals"] = connection.execute(select(func.count()).where(appeals.c.upheld.is_(None))).scalar_one()
    lacking = [
        f"• {f'{gap.entity.label(language)}: ' if gap.entity else ''}{gap.question[:100]} ({gap.turns:,})"
        for gap in gaps.ranked(connection, LISTED_GAPS)
    ]
    return "\n".join(
        [figures.format_map(defaultdict(int, counts, day=day)), *(["", heading, *lacking] if lacking else [])]
    )
