"""A year of made-up use: questions on the starter knowledge in both languages, ratings, quizzes, labels and a test."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import accumulate, islice
from random import Random
from typing import Any

from sqlalchemy import Connection, Table, insert, select, update
from tqdm import tqdm

from bot.console.schema import accounts
from bot.oversight import cases, changes, experiments, schema
from bot.oversight.index import upkeep
from bot.oversight.review import labels, queue
from bot.oversight.review.criteria import OF_REPLIES
from bot.quiz.schema import appeals, attempts, questions, quizzes
from bot.store.schema import conversations, now, people, ratings, turns
from engine.dialogue import Evidence
from engine.quiz.messages import Mentions, QuizQuestion, Referent, Truth
from kb.browsing import well_known
from kb.corrections import set_fact
from kb.database import Database
from kb.lookup import Knowledge
from kb.records import handle
from kb.sources import unreported
from kb.starter import load_starter_once

SPAN = timedelta(days=365)
BATCH = 5000
TURNS_A_PERSON = 50
TURNS_A_QUIZ_ANSWER = 4
TURNS_A_LABELLED_ITEM = 200
QUIZ_LENGTH = 5
VARIANTS = ("plain", "counterfactual")
_WORDS = {
    "en": ("What is the {property} of {subject}?", "The {property} of {subject} is {value}.", "I don't know that."),
    "zh": ("{subject}的{property}是什么？", "{subject}的{property}是{value}。", "我不知道。"),
}

Row = dict[str, Any]


def fill(database: Database, size: int) -> None:
    """The database must hold no turns, so that ids count from 1."""
    random, start = Random(0), now() - SPAN
    load_starter_once(database, unreported)
    with database.write() as connection:
        facts, crowd = _facts(Knowledge(connection)), range(1, max(size // TURNS_A_PERSON, 2) + 1)
        _insert(connection, people, ({"account": f"telegram:{n}", "name": f"User {n}", "role": "guest"} for n in crowd))
        _insert(connection, conversations, ({"chat": f"telegram:{n}", "topic": 0} for n in crowd))
        experiments.start(connection, "", VARIANTS)
        connection.execute(update(schema.experiments).values(created_at=start))
        by_rank = list(accumulate(1 / (rank + 5) for rank in crowd))  # a few people do much of the talking
        askers = random.choices(crowd, cum_weights=by_rank, k=size)
        made = (_turn(random, random.choice(facts), asker, start + SPAN * n / size) for n, asker in enumerate(askers))
        _insert(connection, turns, iter(tqdm(made, "Logging", size)))
        rated = ((n, asker) for n, asker in enumerate(askers, 1) if random.random() < 0.1)
        values = (1, 1, 1, -1)
        _insert(connection, ratings, ({"turn_id": n, "person_id": p, "value": random.choice(values)} for n, p in rated))
        _play(connection, random, facts, askers[: size // TURNS_A_QUIZ_ANSWER], start)
    with tqdm(desc="Indexing", total=size) as progress:
        while upkeep.catch_up(database):
            progress.update(upkeep.BATCH)
    with database.write() as connection:
        _oversee(connection, random, facts, size)
        if not database.is_sqlite:  # as autovacuum would have over the year
            connection.exec_driver_sql("ANALYZE")


def _insert(connection: Connection, table: Table, rows: Iterator[Row]) -> None:
    while batch := list(islice(rows, BATCH)):
        connection.execute(insert(table), batch)


def _facts(knowledge: Knowledge) -> list[Row]:
    return [
        {
            "language": language,
            "about": fact.subject_id,
            "evidence": {
                "subject": knowledge.entity(fact.subject_id).label(language),
                "property": knowledge.entity(fact.property_id).label(language),
                "value": changes.reading(knowledge, fact, language),
                "subject_id": knowledge.entity(fact.subject_id).key,
                "value_id": knowledge.entity(fact.value_id).key if fact.value_id else None,
                "source": fact.source,
            },
        }
        for fact in knowledge.facts(well_known(knowledge, 2000))
        for language in _WORDS
    ]


def _turn(random: Random, fact: Row, asker: int, at: datetime) -> Row:
    evidence = fact["evidence"]
    question, answer, refusal = (words.format_map(evidence) for words in _WORDS[fact["language"]])
    outcome = random.choices(("answered", "declined", "clarify", "chat"), (72, 18, 3, 7))[0]
    is_answered, fault = outcome == "answered", "it drops the value" if random.random() < 0.05 else None
    candidate = {"entity": evidence["subject_id"], "label": evidence["subject"], "property": evidence["property"]}
    plan = {
        "read_as": question,
        "confidence": random.betavariate(12, 1),
        "entities": [evidence["subject"]],
        "candidates": [candidate | {"backwards": False, "score": 0.9 / 10**rank} for rank in range(5)],
    }
    return {
        "created_at": at,
        "conversation_id": asker,
        "person_id": asker,
        "language": fact["language"],
        # One in five has a word that nobody else used, as typing slips and unknown names are.
        "question": f"{question} x{random.getrandbits(32):x}" if random.random() < 0.2 else question,
        "text": answer if is_answered else refusal,
        "outcome": outcome,
        "wording": "model" if is_answered and not fault else "fallback",
        "changed_tokens": 0,
        "seconds": random.lognormvariate(-0.7, 0.6),
        "facts": [evidence] * is_answered,
        "references": [],
        "choices": [],
        "about": [fact["about"]],
        "trace": {
            "variant": VARIANTS[asker % 2],
            "questions": [plan],
            "attempts": [{"text": answer, "changed": [], "tokens": 12, "fault": fault}] * is_answered,
        },
    }


def _play(connection: Connection, random: Random, facts: list[Row], players: list[int], start: datetime) -> None:
    count = len(players) // QUIZ_LENGTH * QUIZ_LENGTH
    settings = {"topic": 0, "title": "Quiz", "language": "en", "length": QUIZ_LENGTH, "seed": 0, "with_choices": False}
    settings["ended_at"] = now()
    contents = [_quiz_question(fact, number).model_dump(mode="json") for number, fact in enumerate(facts)]

    def question(n: int) -> Row:
        content, at = random.choice(contents), start + SPAN * n / count
        return {
            **{"quiz_id": n // QUIZ_LENGTH + 1, "position": n % QUIZ_LENGTH + 1, "key": str(n), "content": content},
            **{name: content[name] for name in ("text", "answer", "fact")},
            **{"wording": "model" if random.random() < 0.95 else "fallback", "asked_at": at, "closed_at": at},
        }

    def attempt(n: int) -> Row:
        given = {"number": 1, "given": "Paris", "is_right": random.random() < 0.6}
        return {
            "question_id": n + 1,
            "person_id": players[n // QUIZ_LENGTH],
            "created_at": start + SPAN * n / count,
            **given,
        }

    owners = players[: count // QUIZ_LENGTH]
    _insert(connection, quizzes, ({"chat": f"telegram:{p}", "person_id": p, **settings} for p in owners))
    _insert(connection, questions, map(question, range(count)))
    _insert(connection, attempts, map(attempt, range(count)))
    _insert(connection, appeals, ({"attempt_id": n + 1} for n in range(0, count, 100)))


def _quiz_question(fact: Row, number: int) -> QuizQuestion:
    evidence, text = Evidence(**fact["evidence"]), _WORDS["en"][0].format_map(fact["evidence"])
    return QuizQuestion(
        text=text,
        standalone=text,
        fact=evidence,
        asks="value",
        about=fact["about"],
        name=evidence.subject,
        property=number,
        answer=evidence.value,
        truths=(Truth(form="name", names=(evidence.value,)),),
        mentions=Mentions(subject=Referent(entity=fact["about"], category="unknown")),
    )


def _oversee(connection: Connection, random: Random, facts: list[Row], size: int) -> None:
    _insert(connection, accounts, ({"name": f"reviewer {n}", "role": "reviewer"} for n in range(3)))
    queue.add_sample(connection, range(1, size + 1), max(size // TURNS_A_LABELLED_ITEM, 5), random)
    sampled = connection.execute(select(schema.items).where(schema.items.c.sampled)).all()
    for item in tqdm(sampled, "Labelling"):
        for reviewer in range(1, random.randint(1, 3) + 1):
            given = {criterion.key: random.choice(criterion.labels).value for criterion in OF_REPLIES}
            labels.give(connection, item.id, reviewer, given)
    for item in sampled[:100]:
        cases.save(connection, item.turn_id, ["Paris"])
    for fact in random.sample(facts, 60):
        with changes.recording(connection, "benchmark"):
            set_fact(connection, handle(fact["about"]), fact["evidence"]["property"], ["something else"])
