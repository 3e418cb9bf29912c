""" "I was right": a player's appeal, and the operator's decision on it."""

from sqlalchemy import Connection, exists, select, update

from bot.quiz.schema import appeals, attempts


def settle(connection: Connection, attempt_id: int, upheld: bool) -> None:
    """An appeal is decided once. One that is upheld gives the point, unless a later try already won it."""
    waiting = update(appeals).where(appeals.c.attempt_id == attempt_id, appeals.c.upheld.is_(None))
    if not connection.execute(waiting.values(upheld=upheld)).rowcount or not upheld:
        return
    attempt = connection.execute(select(attempts).where(attempts.c.id == attempt_id)).one()
    theirs = attempts.c.question_id == attempt.question_id, attempts.c.person_id == attempt.person_id
    if not connection.scalar(select(exists().where(*theirs, attempts.c.is_right))):
        connection.execute(update(attempts).where(attempts.c.id == attempt_id).values(is_right=True))
