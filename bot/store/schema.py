"""The application's tables. Times are UTC. People and chats are named by front end, as in `telegram:42`."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    text,
)

metadata = MetaData()

# SQLite numbers only INTEGER keys, which have 64 bits there.
ID = BigInteger().with_variant(Integer, "sqlite")


def now() -> datetime:
    """Without its zone, which SQLite would drop."""
    return datetime.now(UTC).replace(tzinfo=None)


def numbered(name: str, *items: Column[Any] | Index) -> Table:
    """Ids are never reused: they order rows, and old buttons still carry them."""
    return Table(
        name,
        metadata,
        Column("id", ID, primary_key=True),
        Column("created_at", DateTime, nullable=False, default=now),
        *items,
        sqlite_autoincrement=True,
    )


people = numbered(
    "person",
    Column("account", Text, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("language", Text),  # of their last question
    Column("informed", Boolean, nullable=False, default=False),  # that conversations are logged
)
admitted_groups = numbered("admitted_group", Column("chat", Text, nullable=False, unique=True))
invitations = numbered(
    "invitation",
    Column("digest", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("expires_at", DateTime, nullable=False),
)

conversations = numbered(
    "conversation",
    Column("chat", Text, nullable=False),
    Column("topic", BigInteger, nullable=False),
    Column("ended_at", DateTime),
    Index("conversation_by_place", "chat", "topic", "id"),
)
turns = numbered(
    "turn",
    Column("conversation_id", ID, ForeignKey("conversation.id"), nullable=False),
    Column("person_id", ID, ForeignKey("person.id"), nullable=False),
    Column("language", Text, nullable=False),
    Column("question", Text, nullable=False),
    # The rest are the fields of `engine.dialogue.Reply`.
    Column("text", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("wording", Text, nullable=False),
    Column("changed_tokens", Integer, nullable=False),
    Column("seconds", Float, nullable=False),
    *(Column(name, JSON, nullable=False) for name in ("facts", "references", "choices", "about", "trace")),
    Index("turn_by_conversation", "conversation_id", "id"),
    Index("turn_by_person", "person_id"),
)
ratings = numbered(
    "rating",
    Column("turn_id", ID, ForeignKey("turn.id"), nullable=False),
    Column("person_id", ID, ForeignKey("person.id"), nullable=False),
    Column("value", SmallInteger, nullable=False),  # 1 or -1
    Index("rating_by_turn", "turn_id", "person_id", unique=True),
    Index("rating_by_person", "person_id"),
)

_WAITING = text("lane IS NOT NULL")
inbox = numbered(
    "inbox",
    Column("update_id", BigInteger, unique=True),  # null for what a job queued
    Column("fingerprint", Text),  # the same for an edit that changed nothing
    Column("lane", Text),  # the conversation that it waits in; erased with the account and payload once handled
    Column("account", Text),
    Column("payload", JSON(none_as_null=True)),
    Column("flooding", Boolean, nullable=False, default=False),  # others in its lane go first
    Column("claimed_by", Integer),  # the process that is handling it
    Column("failures", Integer, nullable=False, default=0),
    Column("crashes", Integer, nullable=False, default=0),  # of a process that was handling it
    Column("preview", BigInteger),  # the message that shows its reply so far
    Index("inbox_by_lane", "lane", "id", sqlite_where=_WAITING, postgresql_where=_WAITING),
    Index("inbox_by_fingerprint", "fingerprint"),
)
outbox = numbered(
    "outbox",
    Column("chat_id", BigInteger, nullable=False),
    Column("topic", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    Column("reply_to", BigInteger),
    Column("replaces", BigInteger),
    Column("keyboard", JSON, nullable=False),
    Column("wants_reply", Boolean, nullable=False),
    Column("poll", JSON(none_as_null=True)),
    Column("file_name", Text),
    Column("file", LargeBinary),
    Column("claimed_by", Integer),  # the process that is sending it
    Index("outbox_by_chat", "chat_id", "id"),
)
offers = numbered(
    "offer",
    Column("chat_id", BigInteger, nullable=False),
    Column("topic", BigInteger, nullable=False),
    Column("messages", JSON, nullable=False),
    Column("poll_id", Text),
    Index("offer_by_poll", "poll_id"),
)
