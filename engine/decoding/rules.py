"""How the next token is chosen from the factual and the counterfactual prompt's logits.

A rule gets the second as a function, and calls it only where it could change the choice.
"""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Logits = NDArray[np.float32]
Rule = Callable[[Logits, Callable[[], Logits], int], int]  # factual logits [vocabulary], counterfactual, step from 0

DECAY = 0.3
PLAUSIBLE = 0.3
CAD_WEIGHT = 0.5


def plain(factual: Logits, counterfactual: Callable[[], Logits], step: int) -> int:
    return int(factual.argmax())


def paper(factual: Logits, counterfactual: Callable[[], Logits], step: int, decay: float = DECAY) -> int:
    """argmax(p − λ·p̂) with λ = 0.3^step: equation 9 of the dual-decoding paper (Yu et al.)."""
    return _contrast(factual, counterfactual, decay**step, np.arange(len(factual)))


def among_plausible(factual: Logits, counterfactual: Callable[[], Logits], step: int, decay: float = DECAY) -> int:
    """The paper's rule, among the tokens that the factual prompt finds likely.

    Where the prompts agree, the first step's difference is noise, and its maximum can be any token at all.
    """
    plausible = np.flatnonzero(factual >= factual.max() + math.log(PLAUSIBLE))
    return int(plausible[0]) if len(plausible) == 1 else _contrast(factual, counterfactual, decay**step, plausible)


def _contrast(factual: Logits, counterfactual: Callable[[], Logits], weight: float, tokens: NDArray[np.intp]) -> int:
    scores = _softmax(factual)[tokens]
    second, first = np.partition(scores, -2)[-2:]
    if first - second <= weight:  # otherwise nothing can overtake, since p̂ ≤ 1
        scores = scores - weight * _softmax(counterfactual())[tokens]
    return int(tokens[scores.argmax()])


def context_aware(factual: Logits, uninformed: Callable[[], Logits], step: int) -> int:
    """argmax((1 + α)·z − α·ẑ), on logits: CAD (Shi et al. 2023)."""
    return int((factual + CAD_WEIGHT * (factual - uninformed())).argmax())


def adaptive(factual: Logits, uninformed: Callable[[], Logits], step: int) -> int:
    """CAD, with the Jensen-Shannon divergence of the two distributions for α: AdaCAD (Wang et al. 2024)."""
    other = uninformed()
    p, q = _softmax(factual), _softmax(other)
    divergence = _entropy((p + q) / 2) - (_entropy(p) + _entropy(q)) / 2
    return int((factual + divergence * (factual - other)).argmax())


def _softmax(logits: Logits) -> Logits:
    weights: Logits = np.exp(logits - logits.max())
    weights /= weights.sum()
    return weights


def _entropy(p: Logits) -> float:
    return float(-np.sum(p * np.log(p + 1e-30)))


class Decoding(NamedTuple):
    rule: Rule
    without: Literal["history", "knowledge"] = "history"  # what the second prompt lacks


DECODINGS = {
    "counterfactual": Decoding(among_plausible),
    "paper": Decoding(paper),
    "plain": Decoding(plain),
    "cad": Decoding(context_aware, "knowledge"),
    "adacad": Decoding(adaptive, "knowledge"),
}
