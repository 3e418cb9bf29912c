"""How the next token is chosen from the factual and the counterfactual prompt's logits.

A rule gets the second as a function, and calls it only where it could change the choice.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

import torch
from torch import Tensor
from torch.special import entr

Rule = Callable[[Tensor, Callable[[], Tensor], int], int]  # factual logits [vocabulary], counterfactual, step from 0

DECAY = 0.3
PLAUSIBLE = 0.3
CAD_WEIGHT = 0.5


def plain(factual: Tensor, counterfactual: Callable[[], Tensor], step: int) -> int:
    return int(factual.argmax())


def paper(factual: Tensor, counterfactual: Callable[[], Tensor], step: int, plausible: float = 0.0) -> int:
    """argmax(p − λ·p̂) with λ = 0.3^step: equation 9 of the dual-decoding paper (Yu et al.)."""
    p, weight = factual.softmax(-1), DECAY**step
    first, second = p.topk(2).values.tolist()
    if first - second > weight or second < plausible * first:  # p̂ ≤ 1, so nothing can overtake
        return int(p.argmax())
    scores = p - weight * counterfactual().softmax(-1)
    return int(scores.masked_fill(p < plausible * first, -2.0).argmax())


def among_plausible(factual: Tensor, counterfactual: Callable[[], Tensor], step: int) -> int:
    """The paper's rule, among the tokens that the factual prompt finds likely.

    Where the prompts agree, the first step's difference is noise, and its maximum can be any token at all.
    """
    return paper(factual, counterfactual, step, PLAUSIBLE)


def context_aware(factual: Tensor, uninformed: Callable[[], Tensor], step: int) -> int:
    """argmax((1 + α)·z − α·ẑ), on logits: CAD (Shi et al. 2023)."""
    return int(torch.lerp(uninformed(), factual, 1 + CAD_WEIGHT).argmax())


def adaptive(factual: Tensor, uninformed: Callable[[], Tensor], step: int) -> int:
    """CAD, with the Jensen-Shannon divergence of the two distributions for α: AdaCAD (Wang et al. 2024)."""
    other = uninformed()
    p, q = factual.softmax(-1), other.softmax(-1)
    divergence = entr((p + q) / 2).sum() - (entr(p).sum() + entr(q).sum()) / 2
    return int(torch.lerp(other, factual, 1 + divergence).argmax())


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
