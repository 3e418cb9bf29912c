"""The operator's decision on "I was right"."""

from sqlalchemy import Connection, exists, select, update

from bot.conversation.messages import Response
from bot.quiz import review
from bot.quiz.schema import appeals, attempts, questions, quizzes
from bot.quiz.words import QUIZ_WORDS
from bot.store.conversations import Place
from bot.telegram import outside


def settle(connection: Connection, attempt_id: int, upheld: bool) -> None:
    """An appeal is decided once. One that is upheld gives the point, unless another try already won it."""
    waiting = update(appeals).where(appeals.c.attempt_id == attempt_id, appeals.c.upheld.is_(None))
    if not connection.execute(waiting.values(upheld=upheld)).rowcount:
        return
    columns = *attempts.c["question_id", "person_id", "given"], *questions.c["key", "content"]
    found = select(*columns, *quizzes.c["chat", "topic", "language"]).select_from(
        attempts.join(questions).join(quizzes)
    )
    attempt = connection.execute(found.where(attempts.c.id == attempt_id)).one()
    theirs = attempts.c.question_id == attempt.question_id, attempts.c.person_id == attempt.person_id
    if upheld and not connection.scalar(select(exists().where(*theirs, attempts.c.is_right))):
        connection.execute(update(attempts).where(attempts.c.id == attempt_id).values(is_right=True))
        review.drop(connection, attempt.person_id, attempt.key)
    words = QUIZ_WORDS[attempt.language]
    question = attempt.content.get("standalone", "")
    told = (words.upheld if upheld else words.dismissed).format(given=attempt.given, question=question)
    outside.post(connection, Place(attempt.chat, attempt.topic), Response(told))
