"""People, conversations, inbox and outbox."""

import sqlalchemy as sa

from migrations.tables import create, refers_to

revision = "0002"
down_revision = "0001"

WAITING = sa.text("lane IS NOT NULL")


def upgrade() -> None:
    create(
        "person",
        {"account": sa.Text, "name": sa.Text, "role": sa.Text, "informed": sa.Boolean},
        sa.Column("language", sa.Text),
        sa.UniqueConstraint("account"),
    )
    create("admitted_group", {"chat": sa.Text}, sa.UniqueConstraint("chat"))
    create("invitation", {"digest": sa.Text, "role": sa.Text, "expires_at": sa.DateTime}, sa.UniqueConstraint("digest"))
    create(
        "conversation",
        {"chat": sa.Text, "topic": sa.BigInteger},
        sa.Column("ended_at", sa.DateTime),
        sa.Index("conversation_by_place", "chat", "topic", "id"),
    )
    create(
        "turn",
        {
            **dict.fromkeys(("language", "question", "text", "outcome", "wording"), sa.Text),
            "changed_tokens": sa.Integer,
            "seconds": sa.Float,
        },
        refers_to("conversation"),
        refers_to("person"),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("facts", "references", "choices", "about", "trace")),
        sa.Index("turn_by_conversation", "conversation_id", "id"),
        sa.Index("turn_by_person", "person_id"),
    )
    create(
        "rating",
        {"value": sa.SmallInteger},
        refers_to("turn"),
        refers_to("person"),
        sa.Index("rating_by_turn", "turn_id", "person_id", unique=True),
        sa.Index("rating_by_person", "person_id"),
    )
    create(
        "inbox",
        {"flooding": sa.Boolean, "failures": sa.Integer, "crashes": sa.Integer},
        *(sa.Column(name, sa.BigInteger) for name in ("update_id", "preview")),
        *(sa.Column(name, sa.Text) for name in ("fingerprint", "lane", "account")),
        sa.Column("payload", sa.JSON),
        sa.Column("claimed_by", sa.Integer),
        sa.UniqueConstraint("update_id"),
        sa.Index("inbox_by_lane", "lane", "id", sqlite_where=WAITING, postgresql_where=WAITING),
        sa.Index("inbox_by_fingerprint", "fingerprint"),
    )
    in_chat = {"chat_id": sa.BigInteger, "topic": sa.BigInteger}
    create(
        "outbox",
        {**in_chat, "text": sa.Text, "keyboard": sa.JSON, "wants_reply": sa.Boolean},
        *(sa.Column(name, sa.BigInteger) for name in ("reply_to", "replaces")),
        sa.Column("poll", sa.JSON),
        sa.Column("file_name", sa.Text),
        sa.Column("file", sa.LargeBinary),
        sa.Column("claimed_by", sa.Integer),
        sa.Index("outbox_by_chat", "chat_id", "id"),
    )
    create(
        "offer", {**in_chat, "messages": sa.JSON}, sa.Column("poll_id", sa.Text), sa.Index("offer_by_poll", "poll_id")
    )
