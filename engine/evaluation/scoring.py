"""Whether a reply is right, and the three figures that follow from that."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np

from engine.dialogue import Reply
from engine.evaluation.cases import Case
from engine.evaluation.intervals import Sums, ratio

# A case that can be answered gets one of the first four.
Verdict = Literal["right", "wrong", "clarify", "missed", "declined", "invented"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)

MAX_PROPERTIES = 2  # reciting all that is known of an entity answers nothing
SPARE_CHARS = 300  # beyond the length of the case's values
MEASURED_VALUES = 10
FREE_CLARIFYING = 0.05  # of all cases

_HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_HAN}]|\d+|[^\W\d_{_HAN}]+")


def tokens(text: str) -> list[str]:
    """Without case, accents or punctuation. Apart from the engine's own folding, so that it cannot flatter itself."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return _TOKEN.findall("".join(letters).casefold())


def holds(text: str, phrase: str) -> bool:
    wanted = " ".join(tokens(phrase))
    return bool(wanted) and f" {wanted} " in f" {' '.join(tokens(text))} "


def states(text: str, answer: str) -> bool:
    """Word for word. Hours and prices are worded in many ways, so for them all of the numbers will do."""
    spelt = " ".join(tokens(answer))
    numbers = set() if re.search("[a-z]", spelt) else set(re.findall(r"\d+", spelt))
    return holds(text, answer) or (bool(numbers) and numbers <= set(tokens(text)))


def judge(case: Case, reply: Reply) -> Verdict:
    if not case.answers:
        return "invented" if reply.outcome == "answered" else "declined"
    if reply.outcome != "answered":
        return "clarify" if reply.outcome == "clarify" else "missed"
    is_brief = len(reply.text) <= SPARE_CHARS + sum(len(value) for *_, value in case.facts[:MEASURED_VALUES])
    is_focused = len({fact.property for fact in reply.facts}) <= MAX_PROPERTIES
    is_cited = any(holds(f"{fact.subject} {fact.value}", answer) for fact in reply.facts for answer in case.answers)
    is_stated = any(states(reply.text, answer) for answer in case.answers)
    return "right" if is_brief and is_focused and is_cited and is_stated else "wrong"


def tally(verdicts: Sequence[Verdict | None]) -> Sums:
    """[case, verdict]. None is a case with no accepted answers to go by."""
    return np.array([[verdict == kind for kind in VERDICTS] for verdict in verdicts], float)


def figures(counts: Sums) -> dict[str, Sums]:
    """From counts of each verdict along the last axis."""
    right, wrong, clarify, missed, declined, invented = np.moveaxis(counts, -1, 0)
    cases = counts.sum(-1)
    unforgiven = np.maximum(0, clarify - np.floor(FREE_CLARIFYING * cases))
    return {
        "right": ratio(right, right + wrong + missed + unforgiven),
        "precision": ratio(right, right + wrong + invented),
        "declined": ratio(declined, declined + invented),
        "wrong": ratio(wrong + invented, cases),
    }
