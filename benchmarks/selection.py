"""Time from a message to its plan, by stage. No language model runs.

usage: python -m benchmarks.selection HOME CASES

"Look-up" is finding the entities of the message and its history, and their candidate facts.
"""

import sys
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks.planned import questions
from bot.installation import open_database
from bot.settings import Settings
from engine.answer.answerer import Planning
from engine.answer.language.parse import parse
from engine.answer.link.readings import find_mentions, readings
from engine.answer.link.salience import salient
from engine.dialogue import Question
from engine.encoder import Encoder

HUBS = ("What is a human?", "Who was born in the United States?", "Which films are from the United States of America?")


def look_up(planning: Planning, question: Question) -> None:
    with planning.view() as view:
        message = parse(question.text)
        asked, dialogue = message.questions[-1], salient(view, question.history, message.stated)
        view.relations([found.entity for found in readings(view, asked, find_mentions(view, asked), dialogue)])


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    home, cases = map(Path, sys.argv[1:])
    with open_database(Settings(home=home)) as database:
        planning = Planning(database, Encoder())
        for name, asked in (
            ("cases", [q for _, q in questions(cases)]),
            ("hubs", [Question(text=t) for t in HUBS] * 7),
        ):
            times = []
            for question in asked:
                started = perf_counter()
                look_up(planning, question)
                found = perf_counter()
                planning.plans(question)
                times.append((found - started, perf_counter() - found))
            for stage, (median, slow) in zip(
                ("look-up", "whole plan"), np.percentile(times, [50, 95], 0).T, strict=True
            ):
                print(f"{name}, {stage}: median {median * 1000:.0f} ms, 95th percentile {slow * 1000:.0f} ms")


if __name__ == "__main__":
    main()
