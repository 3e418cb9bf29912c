"""The token loop. Two prompts share the tokens that it generates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from torch import Tensor

from engine.decoding.rules import Rule, plain

DRAFT_TOKENS = 16
_DRAFT_CONTEXT = 3


class Runtime(Protocol):
    @property
    def stop_tokens(self) -> frozenset[int]: ...

    @property
    def rewinds(self) -> bool:
        """Whether taking tokens back is cheap."""

    def logits(self, tokens: list[int], last: int = 1) -> Tensor:
        """[last, vocabulary]: what follows each of the last tokens."""


@dataclass(frozen=True)
class Request:
    factual: list[int]
    counterfactual: list[int]
    max_tokens: int
    likely: Sequence[list[int]] = ()  # texts that the reply will probably copy from; they change its speed alone


@dataclass
class Generation:
    tokens: list[int] = field(default_factory=list)
    changed: list[tuple[int, int]] = field(default_factory=list)  # step, and the factual prompt's own choice
    stopped: Literal["finished", "length", "cancelled"] = "length"
    passes: int = 0


def generate(runtime: Runtime, request: Request, rule: Rule, cancelled: Callable[[], bool] = bool) -> Generation:
    if request.factual == request.counterfactual:
        rule = plain  # with no history, the first step would be 0 − 0 everywhere
    result = Generation()
    tokens = result.tokens

    def forward(prompt: list[int], draft: list[int]) -> Tensor:
        result.passes += 1
        return runtime.logits(prompt + tokens + draft, len(draft) + 1)

    def counterfactual() -> Tensor:
        return forward(request.counterfactual, [])[0]

    while len(tokens) < request.max_tokens:
        if cancelled():
            result.stopped = "cancelled"
            break
        room = min(DRAFT_TOKENS, request.max_tokens - len(tokens) - 1)
        draft = _draft(tokens, request.likely)[:room] if runtime.rewinds else []
        for factual, drafted in zip(forward(request.factual, draft), [*draft, None], strict=True):
            token = rule(factual, counterfactual, len(tokens))
            if token != (own := int(factual.argmax())):
                result.changed.append((len(tokens), own))
            if token in runtime.stop_tokens:
                result.stopped = "finished"
                return result
            tokens.append(token)
            if token != drafted:
                break
    return result


def _draft(tokens: list[int], likely: Sequence[list[int]]) -> list[int]:
    """What follows the reply's last tokens in a likely text. One forward pass then verifies all of it."""
    for length in range(min(_DRAFT_CONTEXT, len(tokens)), 0, -1):
        for text in likely:
            for end in range(length, len(text)):
                if text[end - length : end] == tokens[-length:]:
                    return text[end:]
    return likely[0] if likely and not tokens else []
