"""What the migrations of the application's tables share. Released migrations depend on it, so it does not change."""

from typing import Any

import sqlalchemy as sa
from alembic import op

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def create(name: str, required: dict[str, Any], *rest: Any) -> None:
    op.create_table(
        name,
        sa.Column("id", ID, primary_key=True),
        *(sa.Column(column, kind, nullable=False) for column, kind in {"created_at": sa.DateTime, **required}.items()),
        *rest,
        sqlite_autoincrement=True,
    )


def refers_to(table: str) -> sa.Column[int]:
    return sa.Column(f"{table}_id", ID, sa.ForeignKey(f"{table}.id"), nullable=False)
