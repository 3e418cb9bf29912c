"""Where evaluations meet the installation: its logged turns, its reviewers, and a place to resume from."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from pydantic import BaseModel
from sqlalchemy import Connection, func, select

from bot.oversight.schema import cases as saved_cases
from bot.settings import Settings
from bot.store import conversations, people, schema
from bot.store.conversations import EVALUATION_CHAT, Place
from bot.store.people import Sender
from bot.store.text import storable
from engine.evaluation.cases import Case
from engine.evaluation.journal import Journal, digest
from engine.evaluation.scoring import holds
from kb.database import Database
from kb.errors import UserError
from kb.sources import live_sources

if TYPE_CHECKING:
    from engine.evaluation.answers import Results


def logged_cases(connection: Connection, most: int) -> list[Case]:
    """The latest questions, with those saved as cases first. Thumbs up make a reply's facts the accepted answers."""
    turns = schema.turns
    votes = select(func.sum(schema.ratings.c.value)).where(schema.ratings.c.turn_id == turns.c.id).label("votes")
    query = (
        select(turns.c.id, turns.c.facts, saved_cases.c.answers, saved_cases.c.facts.label("saved_facts"), votes)
        .select_from(turns.join(schema.conversations).outerjoin(saved_cases))
        .where(turns.c.outcome != "chat", ~schema.conversations.c.chat.startswith(EVALUATION_CHAT))
        .order_by(saved_cases.c.id.is_(None), turns.c.id.desc())
    )
    cases = []
    for row in connection.execute(query.limit(most)).all():
        question = conversations.question_of(connection, row.id)
        assert question
        labels: dict[str, Any] = {}
        if row.answers is not None:
            labels = {"answers": row.answers, "facts": row.saved_facts}
        elif row.facts and (row.votes or 0) > 0:
            facts = [(fact["subject"], fact["property"], fact["value"]) for fact in row.facts]
            labels = {"answers": _answers_in(facts, question.text), "facts": facts}
        history = [text for turn in question.history for text in (turn.question, turn.reply)]
        about = [turn.about for turn in question.history]
        cases.append(Case(id=row.id, history=history, about=about, text=question.text, **labels))
    if not cases:
        raise UserError("No questions have been logged yet.")
    return cases


def _answers_in(facts: list[tuple[str, str, str]], question: str) -> list[str]:
    """The values, or the subjects where the question gives the value. A date is told by its year in any wording."""
    ends = [subject if holds(question, value) else value for subject, _, value in facts]
    return [re.sub(r"^(\d{4})-\d\d(?:-\d\d)?$", r"\1", end) for end in ends]


def send_to_review(connection: Connection, cases: Sequence[Case], results: Results, size: int, logged: bool) -> int:
    """Every system's reply to the same few cases, shuffled. A copy of a logged turn stays its asker's, for /forget."""
    from bot.oversight.review.queue import add_sample

    random = Random()
    answerable = [index for index in range(len(cases)) if any(own[index] for own in results.values())]
    drawn = random.sample(answerable, min(size, len(answerable)))
    replies = [(cases[index], system, own[index]) for index in drawn for system, own in results.items()]
    turn_ids = []
    for case, system, result in random.sample(replies, len(replies)):
        asker = select(schema.turns.c.person_id).where(schema.turns.c.id == case.id)
        person_id = connection.scalar(asker) if logged else people.meet(connection, Sender("evaluation"))
        if result and person_id:
            question = case.model_copy(update={"text": storable(case.text)}).question()
            trace = {"settings": system.model_dump(), "case": case.id, **({"copy_of": case.id} if logged else {})}
            place, reply = Place(EVALUATION_CHAT + uuid4().hex), result.reply.model_copy(update={"trace": trace})
            turn_ids.append(conversations.record(connection, place, person_id, question, reply).id)
    return add_sample(connection, turn_ids, len(turn_ids), random)


@contextmanager
def journal_for[R: BaseModel](
    settings: Settings, database: Database, shape: type[R], run: Any, path: Path | None
) -> Iterator[Journal[R]]:
    """Unless the operator names a file, it is one in the home, which lasts until this `run` is complete."""
    scope = digest(version("twinsay"), live_sources(database))
    own = settings.home.expanduser() / f"unfinished-evaluation-{digest(run)}.jsonl"
    yield Journal(path or own, shape, scope)
    own.unlink(missing_ok=True)
