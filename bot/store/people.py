"""Who has talked to the bot, and who may."""

from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, exists, insert, select, update

from bot.store.schema import admitted_groups, people
from engine.dialogue import Language


class Role(StrEnum):
    OWNER = "owner"
    MEMBER = "member"
    GUEST = "guest"  # never invited: met in an admitted group, or while access was open


class Sender(NamedTuple):
    account: str
    name: str = ""
    locale: Language = "en"  # of their app, which counts until they have asked something


def meet(connection: Connection, sender: Sender, **changes: object) -> int:
    """The sender's id. Their row is made if they are new, and brought up to date if not."""
    values = {"name": sender.name, **changes}
    known = update(people).where(people.c.account == sender.account).values(values)
    new = insert(people).values({"account": sender.account, "role": Role.GUEST, **values})
    person_id: int = (
        connection.scalar(known.returning(people.c.id)) or connection.execute(new.returning(people.c.id)).scalar_one()
    )
    return person_id


def inform(connection: Connection, person_id: int) -> bool:
    """True once for each person: when they are to be told that conversations are logged."""
    uninformed = update(people).where(people.c.id == person_id, ~people.c.informed)
    return connection.execute(uninformed.values(informed=True)).rowcount == 1


def language(connection: Connection, sender: Sender) -> Language:
    return connection.scalar(select(people.c.language).where(people.c.account == sender.account)) or sender.locale


def role(connection: Connection, sender: Sender) -> Role:
    return Role(connection.scalar(select(people.c.role).where(people.c.account == sender.account)) or Role.GUEST)


def grant(connection: Connection, sender: Sender, new_role: Role) -> None:
    """There is one owner. The one before stays on as a member."""
    if new_role is Role.OWNER:
        connection.execute(update(people).where(people.c.role == Role.OWNER).values(role=Role.MEMBER))
    meet(connection, sender, role=new_role)


def has_owner(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().where(people.c.role == Role.OWNER))))


def is_admitted(connection: Connection, sender: Sender, chat: str) -> bool:
    return role(connection, sender) is not Role.GUEST or is_admitted_group(connection, chat)


def is_admitted_group(connection: Connection, chat: str) -> bool:
    return bool(connection.scalar(select(exists().where(admitted_groups.c.chat == chat))))


def admit_group(connection: Connection, chat: str) -> None:
    if not is_admitted_group(connection, chat):
        connection.execute(insert(admitted_groups).values(chat=chat))
