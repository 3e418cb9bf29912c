"""Numbers that hold for the whole installation. One that was never set is off."""

from enum import StrEnum

from sqlalchemy import Connection, bindparam, delete, select

from bot.oversight.schema import options
from bot.store.upserts import upsert


class Option(StrEnum):
    ALLOWANCE = "daily_allowance"
    RETENTION = "retention_days"
    DIGEST_DUE = "digest_due"  # in seconds since 1970
    ERASURES = "unscrubbed_erasures"
    LAST_INDEXED_RATING = "last_indexed_rating"


_VALUE = select(options.c.value).where(options.c.name == bindparam("name"))


def get(connection: Connection, option: Option) -> int | None:
    value: int | None = connection.scalar(_VALUE, {"name": option})
    return value


def put(connection: Connection, option: Option, value: int | None) -> None:
    if value is None:
        connection.execute(delete(options).where(options.c.name == option))
    else:
        row = upsert(connection, options).values(name=option, value=value)
        connection.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def count_up(connection: Connection, option: Option) -> None:
    row = upsert(connection, options).values(name=option, value=1)
    connection.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": options.c.value + 1}))


def take(connection: Connection, option: Option, value: int) -> bool:
    """Unsets it, if it still has this value. Of several processes, one gets True."""
    return bool(connection.execute(delete(options).where(options.c.name == option, options.c.value == value)).rowcount)
