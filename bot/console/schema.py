"""Who may sign in, and what they said in the playground. Of a link or a session, only a hash is kept."""

from sqlalchemy import JSON, Boolean, Column, DateTime, ForeignKey, Index, Text

from bot.store.schema import ID, numbered

accounts = numbered(
    "console_account",
    Column("name", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("password_hash", Text),  # null once the account is closed; its labels stay
)
links = numbered(
    "console_link",
    Column("digest", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("account_id", ID, ForeignKey("console_account.id")),  # whose password it sets; null for a new account
    Column("expires_at", DateTime, nullable=False),
)
sessions = numbered(
    "console_session",
    Column("digest", Text, nullable=False, unique=True),
    Column("account_id", ID, ForeignKey("console_account.id"), nullable=False),
    Column("expires_at", DateTime, nullable=False),
)
attempts = numbered(
    "console_attempt",
    Column("name_digest", Text, nullable=False),  # a password is often typed where the name belongs
    Column("address", Text, nullable=False),
)
playground = numbered(
    "playground_message",
    Column("person_id", ID, ForeignKey("person.id"), nullable=False),
    Column("from_bot", Boolean, nullable=False),
    Column("content", JSON, nullable=False),
    Index("playground_message_by_person", "person_id", "id"),
)
