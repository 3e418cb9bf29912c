"""Quizzes, their questions and answers, and what comes back for review."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, DateTime, ForeignKey, Index, Integer, Text

from bot.store.schema import ID, numbered

quizzes = numbered(
    "quiz",
    Column("chat", Text, nullable=False),
    Column("topic", BigInteger, nullable=False),
    Column("person_id", ID, ForeignKey("person.id")),  # null in a group, whose quiz is no one person's
    Column("title", Text, nullable=False),
    Column("about", JSON(none_as_null=True)),  # an `engine.quiz.messages.QuizTopic`; null for a review
    Column("language", Text, nullable=False),
    Column("length", Integer, nullable=False),
    Column("seed", Integer, nullable=False),
    Column("with_choices", Boolean, nullable=False),
    Column("seconds", Integer),  # for each question, where it is timed
    Column("ended_at", DateTime),
    Index("quiz_by_place", "chat", "topic", "id"),
    Index("quiz_by_person", "person_id"),
)
questions = numbered(
    "quiz_question",
    Column("quiz_id", ID, ForeignKey("quiz.id"), nullable=False),
    Column("position", Integer, nullable=False),  # from 1; the earlier turns are the quiz's lower positions
    Column("text", Text, nullable=False),  # as the players saw it
    Column("answer", Text, nullable=False),
    Column("wording", Text, nullable=False),
    Column("fact", JSON, nullable=False),  # an `engine.dialogue.Evidence`
    Column("key", Text, nullable=False),  # the same whenever this is asked, in whatever words
    Column("content", JSON, nullable=False),  # the whole `engine.quiz.messages.QuizQuestion`
    Column("hints", Integer, nullable=False, default=0),
    Column("with_choices", Boolean, nullable=False, default=False),
    Column("strayed", Boolean, nullable=False, default=False),  # something else was named while it was open
    Column("asked_at", DateTime),  # null while it is only prepared
    Column("due_at", DateTime),  # when the timer next acts on it
    Column("closed_at", DateTime),
    Index("quiz_question_in_order", "quiz_id", "position", unique=True),
    Index("quiz_question_by_key", "key"),
    Index("quiz_question_by_due", "due_at"),
)
attempts = numbered(
    "quiz_attempt",
    Column("question_id", ID, ForeignKey("quiz_question.id"), nullable=False),
    Column("person_id", ID, ForeignKey("person.id"), nullable=False),
    Column("number", Integer, nullable=False),  # 1, or 2 for a second try
    Column("given", Text),  # null for a skip
    Column("is_right", Boolean, nullable=False),  # of one attempt at most, for each person and question
    Index("quiz_attempt_once", "question_id", "person_id", "number", unique=True),
    Index("quiz_attempt_by_person", "person_id", "id"),
    Index("quiz_attempt_by_time", "created_at", "is_right"),
)
appeals = numbered(
    "quiz_appeal",
    Column("attempt_id", ID, ForeignKey("quiz_attempt.id"), nullable=False, unique=True),
    Column("upheld", Boolean),  # null until the operator has decided
    Index("quiz_appeal_by_decision", "upheld"),
)
cards = numbered(
    "quiz_card",
    Column("person_id", ID, ForeignKey("person.id"), nullable=False),
    Column("key", Text, nullable=False),
    Column("content", JSON, nullable=False),
    Column("memory", JSON, nullable=False),  # an `fsrs.Card`
    Column("due_at", DateTime, nullable=False),
    Index("quiz_card_once", "person_id", "key", unique=True),
)
reminders = numbered(
    "quiz_reminder",
    Column("person_id", ID, ForeignKey("person.id"), nullable=False, unique=True),
    Column("chat", Text, nullable=False),
    Column("minute", Integer, nullable=False),  # of the day, on their own clock
    Column("zone", Text, nullable=False),
    Column("due_at", DateTime),  # null while it is off
    Index("quiz_reminder_by_due", "due_at"),
)
