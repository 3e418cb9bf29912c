"""Hints, each telling more than the last, and none the whole answer."""

import re

from engine.answer.plan.stating import date_parts
from engine.quiz.brief import bare
from engine.quiz.messages import QuizQuestion

MAX_HINTS = 2
BLANK = "•"


def hint(question: QuizQuestion, number: int) -> str:
    """The answer with most of it blanked. `number` counts from 1."""
    answer, truth = bare(question.answer), question.truths[0]
    places = [match.start() for match in re.finditer(r"[^\W_]" if truth.form == "name" else r"\d", answer)]
    if truth.form == "date":
        shown = places[: len(str(abs(date_parts(truth.names[0])[0]))) - MAX_HINTS - 1 + number]
    elif number == 1:
        shown = places[:1]
    else:
        shown = places[: max(2, len(places) // 2)]
    hidden = set(places) - set(shown[: max(0, len(places) - 1)])
    return "".join(BLANK if place in hidden else character for place, character in enumerate(answer))
