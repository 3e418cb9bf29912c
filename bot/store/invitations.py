"""One-time codes. Only their hashes are kept, so that a copy of the database admits nobody."""

import hashlib
import secrets
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, insert

from bot.store.people import Role
from bot.store.schema import invitations, now

LIFETIME = {Role.OWNER: timedelta(hours=1), Role.MEMBER: timedelta(days=7)}


def issue(connection: Connection, role: Role) -> str:
    """A new owner's code cancels the one before."""
    if role is Role.OWNER:
        connection.execute(delete(invitations).where(invitations.c.role == role))
    code = secrets.token_hex(16)
    connection.execute(insert(invitations).values(digest=digest(code), role=role, expires_at=now() + LIFETIME[role]))
    return code


def redeem(connection: Connection, code: str, held: Role) -> Role | None:
    """Spends the code and returns its role. A code that would add nothing to the role held is left for another."""
    better = {Role.GUEST: [Role.MEMBER, Role.OWNER], Role.MEMBER: [Role.OWNER], Role.OWNER: [Role.OWNER]}[held]
    granted = connection.scalar(
        delete(invitations)
        .where(invitations.c.digest == digest(code), invitations.c.expires_at > now(), invitations.c.role.in_(better))
        .returning(invitations.c.role)
    )
    return Role(granted) if granted else None


def prune(connection: Connection, at: datetime) -> None:
    connection.execute(delete(invitations).where(invitations.c.expires_at <= at))


def digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()
