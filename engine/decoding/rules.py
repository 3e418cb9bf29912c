"""How the next token is chosen from the factual and the counterfactual prompt's logits.

A rule gets the second as a function, and calls it only where it could change the choice.
"""

from collections.abc import Callable

from torch import Tensor

Rule = Callable[[Tensor, Callable[[], Tensor], int], int]  # factual logits [vocabulary], counterfactual, step from 0

DECAY = 0.3
PLAUSIBLE = 0.3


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


RULES: dict[str, Rule] = {"counterfactual": among_plausible, "paper": paper, "plain": plain}
