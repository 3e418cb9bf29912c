"""The token loop. Two prompts share the tokens that it generates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from engine.decoding.batching import Batcher
from engine.decoding.rules import Logits, Rule, plain

DRAFT_TOKENS = 31  # with the token before them, a power of two
# The more of the reply's last tokens match a likely text, the more of that text is worth verifying.
_DRAFT_BY_MATCH = {3: DRAFT_TOKENS, 2: 10, 1: 6}
_OPENING_DRAFT = 20


@dataclass(frozen=True)
class Request:
    factual: list[int]
    counterfactual: list[int]
    max_tokens: int
    stop_tokens: frozenset[int]
    likely: Sequence[list[int]] = ()  # texts that the reply will probably copy from; they change its speed alone
    completion: Callable[[list[int]], list[int]] = lambda _: []  # the tokens that must follow a reply so far


@dataclass
class Generation:
    tokens: list[int] = field(default_factory=list)
    changed: list[tuple[int, int]] = field(default_factory=list)  # step, and the factual prompt's own choice
    stopped: Literal["finished", "length", "cancelled"] = "length"
    passes: int = 0


def generate(model: Batcher, request: Request, rule: Rule, cancelled: Callable[[], bool] = bool) -> Generation:
    if request.factual == request.counterfactual:
        rule = plain  # with no history, the first step would be 0 − 0 everywhere
    result = Generation()
    tokens = result.tokens
    owed: list[int] = []

    def forward(prompt: list[int], draft: list[int]) -> Logits:
        result.passes += 1
        return model.logits(prompt + tokens + draft, len(draft) + 1)

    def counterfactual() -> Logits:
        return forward(request.counterfactual, []).ravel()

    while len(tokens) < request.max_tokens:
        if cancelled():
            result.stopped = "cancelled"
            break
        room = min(DRAFT_TOKENS, request.max_tokens - len(tokens) - 1)
        draft = _draft(tokens, request.likely)[:room] if model.rewinds else []
        for factual, drafted in zip(forward(request.factual, draft), [*draft, None], strict=True):
            if owed:
                token = owed.pop(0)
            elif (token := rule(factual, counterfactual, len(tokens))) != (own := int(factual.argmax())):
                result.changed.append((len(tokens), own))
            if token in request.stop_tokens:
                result.stopped = "finished"
                return result
            tokens.append(token)
            owed = owed or request.completion(tokens)
            if token != drafted:
                tokens += owed
                owed.clear()
                break
    return result


def _draft(tokens: list[int], likely: Sequence[list[int]]) -> list[int]:
    """What follows the reply's last tokens in a likely text. One forward pass then verifies all of it."""
    for length, most in _DRAFT_BY_MATCH.items():
        for text in likely:
            for end in range(length, len(text)):
                if text[end - length : end] == tokens[-length:]:
                    return text[end : end + most]
    return likely[0][:_OPENING_DRAFT] if likely and not tokens else []
