"""A reply that opens with its choice, so that dual decoding spends its strongest steps on that."""

from collections.abc import Callable, Sequence

from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import Logits, Rule, plain


def choose(
    model: ChatModel, factual: Sequence[str], counterfactual: Sequence[str], rule: Rule, options: Sequence[str]
) -> tuple[int, int]:
    """Which option the model writes when it can write nothing else, and how often the rule overruled it.

    The rule sees only the tokens at which the options part, and its weight decays only there.
    """
    if factual == counterfactual:
        # The loop would put plain decoding in place of the whole constraint. This prompt is never read.
        counterfactual, rule = [""], plain
    stop = min(model.stop_tokens)
    left = {index: [*model.encode(option), stop] for index, option in enumerate(options)}
    forks = changed = 0

    def constrained(own: Logits, other: Callable[[], Logits], step: int) -> int:
        nonlocal left, forks, changed
        allowed = sorted({tokens[step] for tokens in left.values()})
        picked = 0
        if len(allowed) > 1:
            picked = rule(own[allowed], lambda: other()[allowed], forks)
            forks, changed = forks + 1, changed + (picked != int(own[allowed].argmax()))
        left = {index: tokens for index, tokens in left.items() if tokens[step] == allowed[picked]}
        return allowed[picked] if len(left) > 1 else stop

    model.write(factual, counterfactual, constrained, options)
    return min(left), changed
