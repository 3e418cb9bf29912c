"""What operators and reviewers decide."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, DateTime, ForeignKey, Index, Integer, Table, Text

from bot.store.schema import ID, metadata, numbered

options = Table(
    "option",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)
standings = numbered(
    "standing",
    Column("person_id", ID, ForeignKey("person.id"), nullable=False, unique=True),
    Column("blocked", Boolean, nullable=False, default=False),
    Column("allowance", Integer),  # questions a day, in place of everyone's
    Column("spent", Integer, nullable=False, default=0),  # by turns that were erased at `forgotten_at`
    Column("forgotten_at", DateTime),
    Column("confirm_by", DateTime),  # until when /forget waits for a yes
)
experiments = numbered(
    "experiment",
    Column("name", Text, nullable=False),
    Column("variants", JSON, nullable=False),  # decodings; the first is the control
    Column("salt", Text, nullable=False),
    Column("ended_at", DateTime),
)

items = numbered(
    "review_item",
    Column("turn_id", ID, ForeignKey("turn.id"), unique=True),
    Column("question_id", ID, ForeignKey("quiz_question.id"), unique=True),
    Column("risk", Integer, nullable=False),  # a `Risk`
    Column("sampled", Boolean, nullable=False, default=False),  # drawn at random, whatever its risk
    Column("reviews", Integer, nullable=False, default=0),
    Column("is_open", Boolean, nullable=False, default=True),
    Index("review_item_in_order", "is_open", "risk", "reviews", "id"),
)
reviews = numbered(
    "review",
    Column("item_id", ID, ForeignKey("review_item.id"), nullable=False),
    Column("account_id", ID, ForeignKey("console_account.id"), nullable=False),
    Column("labels", JSON, nullable=False),  # by criterion
    Index("review_once", "item_id", "account_id", unique=True),
    Index("review_by_account", "account_id", "id"),
)
votes = numbered(
    "review_vote",
    Column("item_id", ID, ForeignKey("review_item.id"), nullable=False),
    Column("criterion", Text, nullable=False),
    Column("ballots", Text, nullable=False),  # the reviewers' labels, sorted and joined by commas
    Index("review_vote_by_item", "item_id", "criterion", "ballots"),
    Index("review_vote_by_ballots", "criterion", "ballots"),
)

cases = numbered(
    "saved_case",
    Column("turn_id", ID, ForeignKey("turn.id"), nullable=False, unique=True),
    Column("answers", JSON, nullable=False),
    Column("facts", JSON, nullable=False),
)
closed_gaps = numbered(
    "closed_gap",
    Column("gap", BigInteger, nullable=False, unique=True),
    Column("through_turn", BigInteger, nullable=False),  # it opens again if a later turn is declined
)
changes = numbered(
    "knowledge_change",
    Column("author", Text, nullable=False),
    Column("subject_id", BigInteger, nullable=False),
    Column("subject", Text, nullable=False),
    Column("property", Text, nullable=False),
    Column("was", JSON, nullable=False),  # the values, as they read
    Column("became", JSON, nullable=False),
    Column("before", JSON, nullable=False),  # the `kb.corrections.Correction`s of those properties
    Column("after", JSON, nullable=False),
    Column("citations", JSON, nullable=False),  # how a reply that used a former value cites it
    Column("through_turn", BigInteger, nullable=False),
    Column("undone_at", DateTime),
)
