"""/stats, /leaderboard and /anki."""

from itertools import groupby

from sqlalchemy import Integer, cast, func, select

from bot.conversation.call import Call
from bot.conversation.messages import Document, Response
from bot.quiz import review
from bot.quiz.rounds import MAX_RANKED, ranking
from bot.quiz.schema import attempts, cards, questions, quizzes
from bot.quiz.words import QUIZ_WORDS
from bot.store import people, schema
from engine.quiz.messages import QuizQuestion

MAX_EXPORTED = 2000


def stats(call: Call) -> str:
    words, person = QUIZ_WORDS[call.language], people.meet(call.connection, call.message.sender)
    won = func.max(cast(attempts.c.is_right, Integer)).label("won")
    found = select(questions.c.quiz_id, won).join_from(attempts, questions).where(attempts.c.person_id == person)
    rows = call.connection.execute(found.group_by(questions.c.id).order_by(questions.c.id)).all()
    if not rows:
        return words.no_stats
    right, (kept, due) = sum(row.won for row in rows), review.counts(call.connection, person)
    return words.stats.format(
        quizzes=len({row.quiz_id for row in rows}),
        right=right,
        asked=len(rows),
        share=right / len(rows),
        streak=max(sum(run) for _, run in groupby(row.won for row in rows)),
        cards=kept,
        due=due,
    )


def leaderboard(call: Call) -> str:
    """All of a group's topics share one. An open round is left out, or it would show who has voted right."""
    words = QUIZ_WORDS[call.language]
    if not call.message.in_group:
        return words.only_in_groups
    played = attempts.join(questions).join(quizzes).join(schema.people, schema.people.c.id == attempts.c.person_id)
    counted = quizzes.c.chat == call.message.place.chat, attempts.c.is_right, questions.c.closed_at.is_not(None)
    scores = select(schema.people.c.name, func.count()).select_from(played).where(*counted).group_by(schema.people.c.id)
    rows = call.connection.execute(scores.order_by(func.count().desc(), schema.people.c.id).limit(MAX_RANKED)).all()
    return f"{words.leaderboard}\n{ranking([(row[0], row[1]) for row in rows])}" if rows else words.no_leaderboard


def export_to_anki(call: Call) -> str | Response:
    from bot.quiz.anki import deck  # genanki is slow to import

    connection, words = call.connection, QUIZ_WORDS[call.language]
    if call.message.in_group:
        return words.only_in_private
    person = people.find(connection, call.message.sender.account)
    theirs = attempts.c.person_id.in_([person]), questions.c.closed_at.is_not(None)
    latest = select(func.max(questions.c.id)).join_from(attempts, questions).where(*theirs).group_by(questions.c.key)
    found = (
        select(questions.c.content).where(questions.c.id.in_(latest.correlate(None))).order_by(questions.c.id.desc())
    )
    played = [QuizQuestion.model_validate(content) for content in connection.scalars(found.limit(MAX_EXPORTED))]
    if not played:
        return words.no_stats
    missed = set(connection.scalars(select(cards.c.key).where(cards.c.person_id == person)))
    return Response(words.anki.format(count=len(played)), document=Document("twinsay.apkg", deck(played[::-1], missed)))
