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
        {"flooding": sa.Boolean, "failures": sa.Integer, "crashes": sa.Integer},
        *(sa.Column(name, sa.BigInteger) for name in ("update_id", "preview")),
        *(sa.Column(name, sa.Text) for name in ("fingerprint", "lane", "account")),
        sa.Column("payload", sa.JSON),
        sa.Column("claimed_by", sa.Integer),
        sa.UniqueConstraint("update_id"),
        sa.Index("inbox_by_lane", "lane", "id"),
        sa.Index("inbox_by_fingerprint", "fingerprint"),
    )
    in_chat = {"chat_id": sa.BigInteger, "topic": sa.BigInteger}
    _create(
        "outbox",
        {**in_chat, "text": sa.Text, "keyboard": sa.JSON, "wants_reply": sa.Boolean},
        *(sa.Column(name, sa.BigInteger) for name in ("reply_to", "replaces")),
        sa.Column("poll", sa.JSON),
        sa.Column("file_name", sa.Text),
        sa.Column("file", sa.LargeBinary),
        sa.Column("claimed_by", sa.Integer),
        sa.Index("outbox_by_chat", "chat_id", "id"),
    )
    _create(
        "offer", {**in_chat, "messages": sa.JSON}, sa.Column("poll_id", sa.Text), sa.Index("offer_by_poll", "poll_id")
    )
