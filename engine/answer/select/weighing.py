"""Weighs a question's options. The weights are a conditional logit, fitted by `python -m scripts.selector`."""

import json
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import numpy as np

from engine.answer.link.mentions import Mention
from engine.answer.link.readings import find_mentions, readings
from engine.answer.link.salience import Salience
from engine.answer.select.options import Option, options
from engine.answer.view import View


@dataclass(frozen=True)
class Selection:
    named: list[Mention]
    ranked: list[tuple[float, Option]]  # the likeliest first; what is missing from 1 is "about nothing known"


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(files(__package__).joinpath("selector.json").read_text(encoding="utf-8"))
    return weights


def gather(
    view: View, question: str, dialogue: dict[int, Salience], only: int | None = None
) -> tuple[list[Mention], list[Option]]:
    """`only` is the entity that the question is already known to be about."""
    named = find_mentions(view, question)
    if only is not None:
        named = [replace(m, matches=tuple(x for x in m.matches if x.entity_id == only) or m.matches) for m in named]
    found = [reading for reading in readings(view, question, named, dialogue) if only in (None, reading.entity)]
    return named, options(view, found, named)


def select(view: View, question: str, dialogue: dict[int, Salience], only: int | None = None) -> Selection:
    named, found = gather(view, question, dialogue, only)
    weights = _weights()
    odds = np.exp([sum(weights[name] * value for name, value in option.features.items()) for option in found])
    chances = (odds / (1 + odds.sum())).tolist()
    return Selection(named, sorted(zip(chances, found, strict=True), key=lambda pair: -pair[0]))
