"""The A/B test of the dual-decoding paper: who gets which decoding. One experiment runs at a time."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, get_args

from sqlalchemy import Connection, insert, select, update

from bot.oversight.schema import experiments
from bot.settings import Settings
from bot.store.schema import now
from kb.errors import UserError

DECODINGS: tuple[str, ...] = get_args(Settings.model_fields["decoding"].annotation)


class Experiment(NamedTuple):
    id: int
    name: str
    variants: list[str]
    salt: str
    created_at: datetime
    ended_at: datetime | None

    def variant_of(self, account: str) -> str:
        """By a hash, so that it is the same in every process, in every chat, and after /forget."""
        drawn = int.from_bytes(hashlib.sha256(f"{self.salt} {account}".encode()).digest())
        return self.variants[drawn % len(self.variants)]


_NEWEST_FIRST = select(*experiments.c[Experiment._fields]).order_by(experiments.c.id.desc())
_RUNNING = _NEWEST_FIRST.where(experiments.c.ended_at.is_(None))


def every(connection: Connection) -> list[Experiment]:
    return [Experiment(*row) for row in connection.execute(_NEWEST_FIRST)]


def running(connection: Connection) -> Experiment | None:
    row = connection.execute(_RUNNING).first()
    return Experiment(*row) if row else None


def start(connection: Connection, name: str, variants: Sequence[str]) -> int:
    if len(variants) < 2 or len(set(variants)) < len(variants) or not set(variants) <= set(DECODINGS):
        raise UserError("Choose different decoders for the control and the treatment.")
    if other := running(connection):
        raise UserError(f"“{other.name}” is still running. End it first.")
    row = insert(experiments).values(
        name=name or " against ".join(reversed(variants)), variants=list(variants), salt=secrets.token_hex(16)
    )
    experiment_id: int = connection.execute(row.returning(experiments.c.id)).scalar_one()
    return experiment_id


def end(connection: Connection) -> None:
    connection.execute(update(experiments).where(experiments.c.ended_at.is_(None)).values(ended_at=now()))
