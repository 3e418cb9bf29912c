"""Who has talked to the bot, and who may."""

import hashlib
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, insert, select, update

from bot.store.schema import admitted_groups, people
from bot.store.upserts import upsert
from engine.dialogue import Language

FORGOTTEN = "forgotten:"
HAS_ACCOUNT = (people.c.account == bindparam("plain")) | (people.c.account == bindparam("hashed"))

# Built once, since every message runs them.
_MEET = update(people).where(HAS_ACCOUNT).returning(people.c.id)
_ADD = insert(people).returning(people.c.id)
_INFORM = update(people).where(people.c.id == bindparam("person"), ~people.c.informed).values(informed=True)
_LANGUAGE = select(people.c.language).where(people.c.account == bindparam("account"))
_ROLE = select(people.c.role).where(HAS_ACCOUNT)
_ADMITTED_GROUP = select(exists().where(admitted_groups.c.chat == bindparam("chat")))


class Role(StrEnum):
    OWNER = "owner"
    MEMBER = "member"
    GUEST = "guest"  # never invited: met in an admitted group, or while access was open


class Sender(NamedTuple):
    account: str
    name: str = ""
    locale: Language = "en"  # of their app, which counts until they have asked something


def forgotten(account: str) -> str:
    """The hash under which an invitation or a limit outlasts /forget."""
    return FORGOTTEN + hashlib.sha256(account.encode()).hexdigest()


def either_spelling(account: str) -> dict[str, str]:
    """The parameters of `HAS_ACCOUNT`."""
    return {"plain": account, "hashed": forgotten(account)}


def meet(connection: Connection, sender: Sender, **changes: object) -> int:
    """The sender's id. Their row is made if they are new, and brought up to date if not."""
    values = {"account": sender.account, "name": sender.name, **changes}
    person_id: int | None = connection.scalar(_MEET, values | either_spelling(sender.account))
    if person_id is None:
        return int(connection.execute(_ADD, {"role": Role.GUEST, **values}).scalar_one())
    return person_id


def find(connection: Connection, account: str) -> int | None:
    """None for someone who was never met, or has been forgotten."""
    person_id: int | None = connection.scalar(select(people.c.id).where(people.c.account == account))
    return person_id


def inform(connection: Connection, person_id: int) -> bool:
    """True once for each person: when they are to be told that conversations are logged."""
    return connection.execute(_INFORM, {"person": person_id}).rowcount == 1


def language(connection: Connection, sender: Sender) -> Language:
    return connection.scalar(_LANGUAGE, {"account": sender.account}) or sender.locale


def role(connection: Connection, sender: Sender) -> Role:
    return Role(connection.scalar(_ROLE, either_spelling(sender.account)) or Role.GUEST)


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
    return bool(connection.scalar(_ADMITTED_GROUP, {"chat": chat}))


def admit_group(connection: Connection, chat: str) -> None:
    connection.execute(upsert(connection, admitted_groups).values(chat=chat).on_conflict_do_nothing())


def dismiss_group(connection: Connection, chat: str) -> None:
    connection.execute(delete(admitted_groups).where(admitted_groups.c.chat == chat))
