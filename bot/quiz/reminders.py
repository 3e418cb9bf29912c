"""/remind: a daily reminder at the player's own hour."""

import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale
from sqlalchemy import select, update

from bot.conversation.call import Call
from bot.quiz.schema import reminders
from bot.quiz.words import QUIZ_WORDS
from bot.store import people
from bot.store.schema import now
from bot.store.upserts import upsert
from engine.dialogue import Language
from kb.text import name_key

USUAL_ZONE: dict[Language, str] = {"en": "UTC", "zh": "Asia/Shanghai"}

_OFF = re.compile(r"off|stop|no|never|关闭?|取消|停止", re.IGNORECASE)
_WHEN = re.compile(
    r"(?:(?:me|on|daily|at|每天) ?)*(?P<part>[早上中下晚][上午晨])? ?"
    r"(?P<hour>\d\d?)(?:[:：.h点](?P<minute>\d\d|半)?分?)?(?!\d)"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)?[ ,，]*(?:in )?(?P<zone>.*)",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", re.IGNORECASE)


def remind(call: Call) -> str:
    connection, message, words = call.connection, call.message, QUIZ_WORDS[call.language]
    if message.in_group:
        return words.only_in_private
    if not message.place.chat.startswith("telegram:"):
        return words.remind_elsewhere
    person = people.meet(connection, message.sender)
    held = connection.execute(select(reminders).where(reminders.c.person_id == person)).first()
    if _OFF.fullmatch(call.argument):
        connection.execute(update(reminders).where(reminders.c.person_id == person).values(due_at=None))
        return words.remind_off
    if not call.argument and held and held.due_at:
        return words.remind_on.format(time=_clock(held.minute), zone=held.zone)
    when = _WHEN.fullmatch(call.argument)
    if not when or (minute := _minute_of_day(when)) is None:
        return words.remind_how
    zone = _zone_named(when["zone"]) if when["zone"] else held.zone if held else USUAL_ZONE[call.language]
    if zone is None:
        return words.remind_unknown_zone.format(zone=when["zone"][:50])
    values = {"chat": message.place.chat, "minute": minute, "zone": zone, "due_at": next_time(minute, zone, now())}
    row = upsert(connection, reminders).values(person_id=person, **values)
    connection.execute(row.on_conflict_do_update(index_elements=["person_id"], set_=values))
    said = words.remind_on.format(time=_clock(minute), zone=zone)
    return said if when["zone"] or held else f"{said}\n{words.remind_assumed.format(time=_clock(minute))}"


def next_time(minute: int, zone: str, after: datetime) -> datetime:
    """In UTC, like `after`. It keeps to the local hour when the clocks change."""
    local = _zone(zone)
    today = after.replace(tzinfo=UTC).astimezone(local).date()
    times = (datetime.combine(today + timedelta(days), time(*divmod(minute, 60)), local) for days in range(3))
    return next(moment for at in times if (moment := at.astimezone(UTC).replace(tzinfo=None)) > after)


def _minute_of_day(when: re.Match[str]) -> int | None:
    hour, minute = int(when["hour"]), 30 if when["minute"] == "半" else int(when["minute"] or 0)
    if hour > (12 if when["half"] else 23) or minute > 59:
        return None
    if when["half"]:
        hour = hour % 12 + 12 * (when["half"].lower() == "p")
    elif when["part"] in ("下午", "晚上") and hour < 12:
        hour += 12
    return 60 * hour + minute


def _clock(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def _zone_named(text: str) -> str | None:
    if offset := _OFFSET.fullmatch(text):
        return f"UTC{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"
    return _zones().get(name_key(re.sub(r"(?i) time$|时间$", "", text)))


def _zone(name: str) -> tzinfo:
    if offset := _OFFSET.fullmatch(name):
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3])))
    return ZoneInfo(name)


@cache
def _zones() -> dict[str, str]:
    """By full name and by city, in English and Chinese. Etc/GMT+8 is left out: it means the opposite of UTC+8."""
    zones = sorted(zone for zone in available_timezones() if not re.search(r"[+-]\d", zone))
    chinese = Locale("zh").time_zones
    cities = {name: zone for zone in zones for name in (zone.rpartition("/")[2], chinese.get(zone, {}).get("city", ""))}
    common = dict.fromkeys(("Beijing", "北京", "China"), "Asia/Shanghai") | {"Delhi": "Asia/Kolkata"}
    return {name_key(name): zone for name, zone in (cities | common | {z: z for z in zones}).items() if name}
