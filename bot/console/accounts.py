"""Operators and reviewers: their passwords, one-time links and sessions."""

import re
import secrets
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection, delete, exists, func, insert, select, update

from bot.console.schema import accounts, attempts, links, sessions
from bot.settings import Settings
from bot.store.invitations import digest
from bot.store.schema import now
from kb.database import Database
from kb.errors import UserError

PRINTED_LINK_LIFETIME = timedelta(hours=1)
SENT_LINK_LIFETIME = timedelta(days=3)
SESSION_LIFETIME = timedelta(days=14)
ATTEMPT_MEMORY = timedelta(minutes=15)
ATTEMPTS_FOR_A_NAME = 5
ATTEMPTS_FROM_AN_ADDRESS = 20
SHORTEST_PASSWORD = 10

_hasher = PasswordHasher()


class Access(StrEnum):
    OPERATOR = "operator"
    REVIEWER = "reviewer"


class Account(NamedTuple):
    id: int
    name: str
    role: str


class Link(NamedTuple):
    role: str
    account_id: int | None
    name: str | None


class TooManyAttempts(UserError):
    pass


_OPEN = accounts.c.password_hash.is_not(None)
_ACCOUNTS = select(*accounts.c[Account._fields]).where(_OPEN)


def every(connection: Connection) -> list[Account]:
    return [Account(*row) for row in connection.execute(_ACCOUNTS.order_by(accounts.c.name))]


def address(settings: Settings, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.console_host, settings.console_host)
    public = (settings.console_url or "").rstrip("/")
    return public or (f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")


def first_link(database: Database, settings: Settings, port: int) -> str | None:
    """What to print at a start, while there is no operator."""
    with database.read() as connection:
        if connection.scalar(select(exists().where(_OPEN, accounts.c.role == Access.OPERATOR))):
            return None
    return printed_link(database, settings, port, Access.OPERATOR)


def printed_link(database: Database, settings: Settings, port: int, role: Access, name: str | None = None) -> str:
    with database.write() as connection:
        path = issue_link(connection, role, name, PRINTED_LINK_LIFETIME)
    purpose = f"set a new password for {name}" if name else f"sign in to the console as a new {role}"
    return (
        f"To {purpose}, open this link:\n\n    {address(settings, port)}{path}\n\n"
        f"It works once, within {PRINTED_LINK_LIFETIME // timedelta(minutes=1)} minutes."
        " `twinsay console-link` makes a new one."
    )


def issue_link(connection: Connection, role: Access, name: str | None, lifetime: timedelta) -> str:
    """The path of a link that makes an account or, given the name of one, sets its password."""
    row = {"role": role, "account_id": None}
    if name:
        known = connection.execute(_ACCOUNTS.where(accounts.c.name == name.casefold())).first()
        if not known:
            raise UserError(f"There is no console account {name!r}.")
        row = {"role": known.role, "account_id": known.id}
    code = secrets.token_urlsafe(32)
    connection.execute(insert(links).values(digest=digest(code), expires_at=now() + lifetime, **row))
    return f"/join/{code}"


def find_link(connection: Connection, code: str) -> Link | None:
    found = select(links.c.role, links.c.account_id, accounts.c.name).outerjoin(accounts)
    row = connection.execute(found.where(links.c.digest == digest(code), links.c.expires_at > now())).first()
    return Link(*row) if row else None


def join(database: Database, code: str, name: str, password: str) -> str:
    """Spends the link, and returns a session's token. A refusal leaves the link unspent."""
    password_hash = _hash(password)
    with database.write() as connection:
        link = find_link(connection, code)
        if not link or not connection.execute(delete(links).where(links.c.digest == digest(code))).rowcount:
            raise UserError("This link has expired or was already used.")
        return _set_password(connection, link.account_id or _create(connection, name, link.role), password_hash)


def sign_in(database: Database, name: str, password: str, client: str) -> str:
    """Returns a session's token."""
    account_id = _verify(database, name, password, client)
    with database.write() as connection:
        return _open_session(connection, account_id)


def change_password(database: Database, account: Account, current: str, new: str, client: str) -> str:
    """Ends the account's sessions, and returns the token of a new one."""
    password_hash = _hash(new)
    _verify(database, account.name, current, client)
    with database.write() as connection:
        return _set_password(connection, account.id, password_hash)


def signed_in(connection: Connection, token: str) -> Account | None:
    current = sessions.c.digest == digest(token), sessions.c.expires_at > now()
    row = connection.execute(_ACCOUNTS.join(sessions).where(*current)).first()
    return Account(*row) if row else None


def sign_out(connection: Connection, token: str) -> None:
    connection.execute(delete(sessions).where(sessions.c.digest == digest(token)))


def close(connection: Connection, account_id: int) -> None:
    """Unspent invitations go too, since whoever is shut out may have made one."""
    connection.execute(update(accounts).where(accounts.c.id == account_id).values(password_hash=None))
    connection.execute(delete(sessions).where(sessions.c.account_id == account_id))
    connection.execute(delete(links))


def prune(connection: Connection, at: datetime) -> None:
    for table in (links, sessions):
        connection.execute(delete(table).where(table.c.expires_at <= at))
    connection.execute(delete(attempts).where(attempts.c.created_at < at - ATTEMPT_MEMORY))


def _hash(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise UserError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return _hasher.hash(password)


@cache
def _decoy_hash() -> str:
    """Checked for an unknown name, so that the time taken does not tell which names exist."""
    return _hasher.hash(secrets.token_hex())


def _verify(database: Database, name: str, password: str, client: str) -> int:
    """The attempt is counted before it is made, so that parallel guesses gain nothing."""
    name = name.strip().casefold()
    of_name = attempts.c.name_digest == digest(name)
    with database.write() as connection:
        recent = select(func.count()).where(attempts.c.created_at > now() - ATTEMPT_MEMORY)
        if (
            connection.execute(recent.where(of_name)).scalar_one() >= ATTEMPTS_FOR_A_NAME
            or connection.execute(recent.where(attempts.c.address == client)).scalar_one() >= ATTEMPTS_FROM_AN_ADDRESS
        ):
            raise TooManyAttempts(f"Too many attempts. Try again in {ATTEMPT_MEMORY // timedelta(minutes=1)} minutes.")
        connection.execute(insert(attempts).values(name_digest=digest(name), address=client))
        known = connection.execute(select(accounts).where(accounts.c.name == name, _OPEN)).first()
    try:
        _hasher.verify(known.password_hash if known else _decoy_hash(), password)
    except VerificationError:
        known = None
    if not known:
        raise UserError("The name or the password is wrong.")
    with database.write() as connection:
        connection.execute(delete(attempts).where(of_name))
    return int(known.id)


def _create(connection: Connection, name: str, role: str) -> int:
    name = name.strip().casefold()
    if not re.fullmatch(r"\w[\w .@+-]{0,59}", name):
        raise UserError("A name has up to 60 letters, digits, spaces and . @ + -")
    if connection.scalar(select(exists().where(accounts.c.name == name))):
        raise UserError("That name is taken. If it is yours, `twinsay console-link --name NAME` resets the password.")
    return int(connection.execute(insert(accounts).values(name=name, role=role).returning(accounts.c.id)).scalar_one())


def _set_password(connection: Connection, account_id: int, password_hash: str) -> str:
    connection.execute(update(accounts).where(accounts.c.id == account_id).values(password_hash=password_hash))
    connection.execute(delete(sessions).where(sessions.c.account_id == account_id))
    return _open_session(connection, account_id)


def _open_session(connection: Connection, account_id: int) -> str:
    token = secrets.token_urlsafe(32)
    row = {"digest": digest(token), "account_id": account_id, "expires_at": now() + SESSION_LIFETIME}
    connection.execute(insert(sessions).values(row))
    return token
