"""Knowledge."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ORDERED_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def _create(name: str, key: dict[str, Any], required: dict[str, Any], optional: dict[str, Any] | None = None) -> None:
    op.create_table(
        name,
        *(sa.Column(column, kind, primary_key=True) for column, kind in {"source_id": sa.Integer, **key}.items()),
        *(sa.Column(column, kind, nullable=False) for column, kind in required.items()),
        *(sa.Column(column, kind) for column, kind in (optional or {}).items()),
        sqlite_with_rowid=False,
    )


def upgrade() -> None:
    op.create_table(
        "kb_source",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("touched_at", sa.DateTime, nullable=False),
        sa.Column("entities", sa.Integer, nullable=False),
        sa.Column("facts", sa.Integer, nullable=False),
        sqlite_autoincrement=True,
    )
    of_entity = {"entity_id": sa.BigInteger, "position": sa.Integer}
    _create("kb_entity", {"id": sa.BigInteger}, {"key": sa.Text, "weight": sa.Integer})
    _create("kb_property", {"id": sa.BigInteger}, {"uses": sa.Integer})
    _create("kb_name", of_entity, {"text": sa.Text, "language": sa.Text, "is_label": sa.Boolean})
    _create("kb_abstract", of_entity, {"text": sa.Text, "language": sa.Text, "is_description": sa.Boolean})
    _create(
        "kb_fact",
        {"subject_id": sa.BigInteger, "position": sa.Integer},
        {"property_id": sa.BigInteger, "kind": sa.SmallInteger, "qualifier": sa.Text, "is_named": sa.Boolean},
        {"value_id": sa.BigInteger, "text": sa.Text},
    )
    _create(
        "kb_name_key",
        {"key": ORDERED_TEXT, "entity_id": sa.BigInteger},
        {"naming": sa.SmallInteger, "weight": sa.Integer},
    )
    _create(
        "kb_backlink",
        {"value_id": sa.BigInteger, "rank": sa.Integer, "property_id": sa.BigInteger},
        {"subject_id": sa.BigInteger, "total": sa.Integer, "is_named": sa.Boolean},
    )
    _create("kb_posting", {"term": ORDERED_TEXT, **of_entity}, {})
    _create("kb_merged", {"id": sa.BigInteger}, {"key": sa.Text, "entity_id": sa.BigInteger})
    op.create_table(
        "kb_correction",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("subject_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("property_id", sa.BigInteger, nullable=False),
        sa.Column("property", sa.Text, nullable=False),
        sa.Column("hides", sa.Boolean, nullable=False),
        sa.Column("kind", sa.SmallInteger),
        sa.Column("value_id", sa.BigInteger),
        sa.Column("text", sa.Text),
        sa.Column("qualifier", sa.Text, nullable=False),
    )
    op.create_table(
        "kb_topic",
        sa.Column("item", sa.Text, primary_key=True),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("steps", sa.Integer, nullable=False),
        sa.Column("most", sa.Integer, nullable=False),
        sa.Column("fetched_at", sa.DateTime, nullable=False),
        sa.Column("records", sa.Text, nullable=False),
    )
