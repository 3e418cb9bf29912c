"""Console accounts, reviews, experiments, and the index of turns."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from migrations.tables import ID, create, refers_to

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _accounts()
    _oversight()
    _reviews()
    _index()


def _account_id(nullable: bool = False) -> sa.Column[int]:
    return sa.Column("account_id", ID, sa.ForeignKey("console_account.id"), nullable=nullable)


def _item_id() -> sa.Column[int]:
    return sa.Column("item_id", ID, sa.ForeignKey("review_item.id"), nullable=False)


def _accounts() -> None:
    expiring = {"digest": sa.Text, "expires_at": sa.DateTime}
    create(
        "console_account",
        {"name": sa.Text, "role": sa.Text},
        sa.Column("password_hash", sa.Text),
        sa.UniqueConstraint("name"),
    )
    create("console_link", {**expiring, "role": sa.Text}, _account_id(nullable=True), sa.UniqueConstraint("digest"))
    create("console_session", expiring, _account_id(), sa.UniqueConstraint("digest"))
    create("console_attempt", {"name_digest": sa.Text, "address": sa.Text})
    create(
        "playground_message",
        {"from_bot": sa.Boolean, "content": sa.JSON},
        refers_to("person"),
        sa.Index("playground_message_by_person", "person_id", "id"),
    )


def _oversight() -> None:
    op.create_table(
        "option", sa.Column("name", sa.Text, primary_key=True), sa.Column("value", sa.BigInteger, nullable=False)
    )
    create(
        "standing",
        {"blocked": sa.Boolean, "spent": sa.Integer},
        refers_to("person"),
        sa.Column("allowance", sa.Integer),
        sa.Column("forgotten_at", sa.DateTime),
        sa.Column("confirm_by", sa.DateTime),
        sa.UniqueConstraint("person_id"),
    )
    create("experiment", {"name": sa.Text, "variants": sa.JSON, "salt": sa.Text}, sa.Column("ended_at", sa.DateTime))
    create("saved_case", {"answers": sa.JSON, "facts": sa.JSON}, refers_to("turn"), sa.UniqueConstraint("turn_id"))
    create("closed_gap", {"gap": sa.BigInteger, "through_turn": sa.BigInteger}, sa.UniqueConstraint("gap"))
    create(
        "knowledge_change",
        {
            **dict.fromkeys(("author", "subject", "property"), sa.Text),
            **dict.fromkeys(("subject_id", "through_turn"), sa.BigInteger),
            **dict.fromkeys(("was", "became", "before", "after", "citations"), sa.JSON),
        },
        sa.Column("undone_at", sa.DateTime),
    )


def _reviews() -> None:
    create(
        "review_item",
        {"risk": sa.Integer, "sampled": sa.Boolean, "reviews": sa.Integer, "is_open": sa.Boolean},
        sa.Column("turn_id", ID, sa.ForeignKey("turn.id"), unique=True),
        sa.Column("question_id", ID, sa.ForeignKey("quiz_question.id"), unique=True),
        sa.Index("review_item_in_order", "is_open", "risk", "reviews", "id"),
    )
    create(
        "review",
        {"labels": sa.JSON},
        _item_id(),
        _account_id(),
        sa.Index("review_once", "item_id", "account_id", unique=True),
        sa.Index("review_by_account", "account_id", "id"),
    )
    create(
        "review_vote",
        {"criterion": sa.Text, "ballots": sa.Text},
        _item_id(),
        sa.Index("review_vote_by_item", "item_id", "criterion", "ballots"),
        sa.Index("review_vote_by_ballots", "criterion", "ballots"),
    )


def _derived(name: str, key: dict[str, Any], required: dict[str, Any], *rest: Any, with_rowid: bool = False) -> None:
    op.create_table(
        name,
        *(sa.Column(column, kind, primary_key=True, autoincrement=False) for column, kind in key.items()),
        *(sa.Column(column, kind, nullable=False) for column, kind in required.items()),
        *rest,
        sqlite_with_rowid=with_rowid,
    )


def _index() -> None:
    big = sa.BigInteger
    _derived(
        "index_turn",
        {"id": ID},
        {
            **{"created_at": sa.DateTime, "person_id": big, "outcome": sa.Text, "variant": sa.Text},
            **{"fell_back": sa.Boolean, "seconds": sa.Float},
            **dict.fromkeys(("engaged", "ups", "downs"), sa.Integer),
        },
        sa.Column("experiment_id", big),
        sa.Column("gap", big),
        sa.Index("index_turn_by_gap", "gap", "id", sqlite_where=sa.text("gap IS NOT NULL")),
        with_rowid=True,
    )
    _derived("index_day", {"day": sa.Date, "measure": sa.Text}, {"turns": big})
    _derived("index_visit", {"day": sa.Date, "person_id": big}, {"turns": big})
    _derived("index_gap", {"gap": big}, {"turns": big}, sa.Index("index_gap_by_turns", "turns"))
    _derived("index_person", {"person_id": big}, {"last_at": sa.DateTime, "turns": big})
    _derived(
        "index_subject",
        {"experiment_id": big, "variant": sa.Text, "person_id": big},
        dict.fromkeys(("engaged", "ups", "downs", "turns"), big),
    )
    _derived("index_span", {"day": sa.Date}, {"first_id": big, "last_id": big}, with_rowid=True)
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE index_search USING fts5"
            "(terms, tokenize = \"ascii tokenchars '_+#'\", detail = none, columnsize = 0)"
        )
    else:
        op.execute("CREATE TABLE index_search (rowid bigint PRIMARY KEY, terms text[] NOT NULL)")
        op.execute("CREATE INDEX index_search_by_term ON index_search USING gin (terms)")
