"""What the engine plans to say to each case of a file, before any model words it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bot.installation import open_database
from bot.settings import Settings
from engine.answer.answerer import Planning
from engine.answer.plan.parts import Plan
from engine.dialogue import Question, exchanges, language_of
from engine.encoder import Encoder


def questions(cases: Path) -> Iterator[tuple[dict[str, Any], Question]]:
    for case in map(json.loads, cases.read_text(encoding="utf-8").splitlines()):
        yield case, Question(text=case["text"], history=exchanges(case["history"]), language=language_of(case["text"]))


def planned(home: Path, cases: Path) -> Iterator[tuple[dict[str, Any], Question, Plan]]:
    with open_database(Settings(home=home)) as database:
        planning = Planning(database, Encoder())
        for case, question in questions(cases):
            yield case, question, planning.plans(question)[-1]
