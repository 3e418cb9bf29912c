"""People, conversations, inbox and outbox."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def _create(name: str, required: dict[str, Any], *rest: Any) -> None:
    op.create_table(
        name,
        sa.Column("id", ID, primary_key=True),
        *(sa.Column(column, kind, nullable=False) for column, kind in {"created_at": sa.DateTime, **required}.items()),
        *rest,
        sqlite_autoincrement=True,
    )


def _refers_to(table: str) -> sa.Column[int]:
    return sa.Column(f"{table}_id", ID, sa.ForeignKey(f"{table}.id"), nullable=False)


def upgrade() -> None:
    _create(
        "person",
        {"account": sa.Text, "name": sa.Text, "role": sa.Text, "informed": sa.Boolean},
        sa.Column("language", sa.Text),
        sa.UniqueConstraint("account"),
    )
    _create("admitted_group", {"chat": sa.Text}, sa.UniqueConstraint("chat"))
    _create(
        "invitation", {"digest": sa.Text, "role": sa.Text, "expires_at": sa.DateTime}, sa.UniqueConstraint("digest")
    )
    _create(
        "conversation",
        {"chat": sa.Text, "topic": sa.BigInteger},
        sa.Column("ended_at", sa.DateTime),
        sa.Index("conversation_by_place", "chat", "topic", "id"),
    )
    _create(
        "turn",
        {
            **dict.fromkeys(("language", "question", "text", "outcome", "wording"), sa.Text),
            "changed_tokens": sa.Integer,
            "seconds": sa.Float,
        },
        _refers_to("conversation"),
        _refers_to("person"),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("facts", "references", "choices", "about", "trace")),
        sa.Index("turn_by_conversation", "conversation_id", "id"),
        sa.Index("turn_by_person", "person_id"),
    )
    _create(
        "rating",
        {"value": sa.SmallInteger},
        _refers_to("turn"),
        _refers_to("person"),
        sa.Index("rating_by_turn", "turn_id", "person_id", unique=True),
    )
    _create(
        "inbox",
        {"update_id": sa.BigInteger, "attempts": sa.Integer},
        sa.Column("fingerprint", sa.Text),
        sa.Column("lane", sa.Text),
        sa.Column("payload", sa.JSON),
        sa.UniqueConstraint("update_id"),
        sa.Index("inbox_by_lane", "lane", "id"),
        sa.Index("inbox_by_fingerprint", "fingerprint"),
    )
    _create(
        "outbox",
        {"chat_id": sa.BigInteger, "topic": sa.BigInteger, "text": sa.Text, "keyboard": sa.JSON},
        sa.Column("reply_to", sa.BigInteger),
        sa.Index("outbox_by_chat", "chat_id", "id"),
    )
