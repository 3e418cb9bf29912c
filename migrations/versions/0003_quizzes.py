"""Quizzes, their answers and reviews."""

import sqlalchemy as sa

from migrations.tables import ID, create, refers_to

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    create(
        "quiz",
        {
            **dict.fromkeys(("chat", "title", "language"), sa.Text),
            "topic": sa.BigInteger,
            "length": sa.Integer,
            "seed": sa.Integer,
            "with_choices": sa.Boolean,
        },
        sa.Column("person_id", ID, sa.ForeignKey("person.id")),
        sa.Column("about", sa.JSON),
        sa.Column("seconds", sa.Integer),
        sa.Column("ended_at", sa.DateTime),
        sa.Index("quiz_by_place", "chat", "topic", "id"),
        sa.Index("quiz_by_person", "person_id"),
    )
    create(
        "quiz_question",
        {
            **dict.fromkeys(("text", "answer", "wording", "key"), sa.Text),
            **dict.fromkeys(("fact", "content"), sa.JSON),
            **dict.fromkeys(("position", "hints"), sa.Integer),
            **dict.fromkeys(("with_choices", "strayed"), sa.Boolean),
        },
        refers_to("quiz"),
        *(sa.Column(name, sa.DateTime) for name in ("asked_at", "due_at", "closed_at")),
        sa.Index("quiz_question_in_order", "quiz_id", "position", unique=True),
        sa.Index("quiz_question_by_key", "key"),
        sa.Index("quiz_question_by_due", "due_at"),
    )
    create(
        "quiz_attempt",
        {"number": sa.Integer, "is_right": sa.Boolean},
        sa.Column("question_id", ID, sa.ForeignKey("quiz_question.id"), nullable=False),
        refers_to("person"),
        sa.Column("given", sa.Text),
        sa.Index("quiz_attempt_once", "question_id", "person_id", "number", unique=True),
        sa.Index("quiz_attempt_by_person", "person_id", "id"),
        sa.Index("quiz_attempt_by_time", "created_at", "is_right"),
    )
    create(
        "quiz_appeal",
        {},
        sa.Column("attempt_id", ID, sa.ForeignKey("quiz_attempt.id"), nullable=False, unique=True),
        sa.Column("upheld", sa.Boolean),
        sa.Index("quiz_appeal_by_decision", "upheld"),
    )
    create(
        "quiz_card",
        {"key": sa.Text, "content": sa.JSON, "memory": sa.JSON, "due_at": sa.DateTime},
        refers_to("person"),
        sa.Index("quiz_card_once", "person_id", "key", unique=True),
    )
    create(
        "quiz_reminder",
        {"chat": sa.Text, "minute": sa.Integer, "zone": sa.Text},
        refers_to("person"),
        sa.Column("due_at", sa.DateTime),
        sa.UniqueConstraint("person_id"),
        sa.Index("quiz_reminder_by_due", "due_at"),
    )
