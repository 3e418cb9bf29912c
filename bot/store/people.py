"""Who has talked to the bot, and who may."""

import hashlib
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, select, update

from bot.store.schema import admitted_groups, people
from bot.store.upserts import upsert
from engine.dialogue import Language

FORGOTTEN = "forgotten:"


class Role(StrEnum):
    OWNER = "owner"
    MEMBER = "member"
    GUEST = "guest"  # never invited: met in an admitted group, or while access was open


class Sender(NamedTuple):
    account: str
    name: str = ""
    locale: Language = "en"  # of their app, which counts until they have asked something


def spellings(account: str) -> tuple[str, str]:
    """The account, and the hash under which an invitation or a limit outlasts /forget."""
    return account, FORGOTTEN + hashlib.sha256(account.encode()).hexdigest()


def _is(sender: Sender) -> ColumnElement[bool]:
    return people.c.account.in_(spellings(sender.account))


def meet(connection: Connection, sender: Sender, **changes: object) -> int:
    """The sender's id. Their row is made if they are new, and brought up to date if not."""
    values = {"account": sender.account, "name": sender.name, **changes}
    person_id: int | None = connection.scalar(update(people).where(_is(sender)).values(values).returning(people.c.id))
    if person_id is None:
        # Another process may meet them at the same moment, in another chat.
        new = upsert(connection, people).values({"role": Role.GUEST, **values})
        new = new.on_conflict_do_update(index_elements=["account"], set_=values)
        return int(connection.execute(new.returning(people.c.id)).scalar_one())
    return person_id


def find(connection: Connection, account: str) -> int | None:
    """None for someone who was never met, or has been forgotten."""
    person_id: int | None = connection.scalar(select(people.c.id).where(people.c.account == account))
    return person_id


def inform(connection: Connection, person_id: int) -> bool:
    """True once for each person: when they are to be told that conversations are logged."""
    uninformed = update(people).where(people.c.id == person_id, ~people.c.informed)
    return connection.execute(uninformed.values(informed=True)).rowcount == 1


def language(connection: Connection, sender: Sender) -> Language:
    return connection.scalar(select(people.c.language).where(people.c.account == sender.account)) or sender.locale


def role(connection: Connection, sender: Sender) -> Role:
    return Role(connection.scalar(select(people.c.role).where(_is(sender))) or Role.GUEST)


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
    connection.execute(upsert(connection, admitted_groups).values(chat=chat).on_conflict_do_nothing())


def dismiss_group(connection: Connection, chat: str) -> None:
    connection.execute(delete(admitted_groups).where(admitted_groups.c.chat == chat))
