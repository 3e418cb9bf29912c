"""A chat model: messages in, dual-decoded text out."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

from engine.decoding.batching import Batcher
from engine.decoding.loop import Request, generate
from engine.decoding.rules import Rule
from engine.hardware import Hardware
from engine.runtimes.loading import load

SPARE_TOKENS = 24


@dataclass(frozen=True)
class Written:
    text: str
    finished: bool
    changed: list[dict[str, Any]]  # the steps at which dual decoding overruled the factual prompt
    tokens: int
    passes: int


class ChatModel:
    """Any number of threads may write at once. Their steps are batched."""

    def __init__(self, name: str, hardware: Hardware) -> None:
        self._tokenizer, ends, replicas, hardware = load(name, hardware)
        self._replicas = [Batcher(runtime) for runtime in replicas]
        self._cancelled: Callable[[], bool] = bool
        self.settings = {"model": name, "device": hardware.device, "dtype": hardware.dtype}
        stop_tokens = (self._tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends]))
        self.stop_tokens = frozenset(token for token in stop_tokens if token is not None)
        markers = [token for token in self._tokenizer.get_added_vocab() if len(token.strip()) > 1]
        self._marker = re.compile(f"(?={'|'.join(map(re.escape, markers)) or '$^'})(.)", re.DOTALL)

    def until(self, cancelled: Callable[[], bool]) -> Self:
        """The same model for one request. Its writing ends with `CancelledError` once that request is cancelled."""
        limited = copy(self)
        limited._cancelled = cancelled
        return limited

    def prompt(self, turns: Sequence[str]) -> list[int]:
        """Turns alternate, from the user's to the user's. A role marker in one is broken up, and so stays text."""
        messages = [
            {"role": "assistant" if index % 2 else "user", "content": self._marker.sub("\\1\u200b", turn)}
            for index, turn in enumerate(turns)
        ]
        tokens: list[int] = self._tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, enable_thinking=False, return_dict=False
        )
        return tokens

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=False)
        return tokens

    def decode(self, tokens: list[int]) -> str:
        text: str = self._tokenizer.decode(tokens, skip_special_tokens=True)
        return text

    def write(
        self,
        factual: Sequence[str],
        counterfactual: Sequence[str],
        rule: Rule,
        likely: Sequence[str],
        max_tokens: int = 0,
        complete: Callable[[str], str] | None = None,
    ) -> Written:
        """`likely` are texts that the reply should be close to. They bound its length, and speed it up.

        `complete` gives the words, if any, that must follow the reply so far.
        """
        drafts = [self.encode(text) for text in likely]
        most = max_tokens or max(map(len, drafts)) + SPARE_TOKENS
        request = Request(self.prompt(factual), self.prompt(counterfactual), most, self.stop_tokens, drafts)
        if complete:
            request = replace(request, completion=lambda tokens: self.encode(complete(self.decode(tokens))))
        result = generate(min(self._replicas, key=lambda replica: replica.backlog), request, rule, self._cancelled)
        if result.stopped == "cancelled":
            raise CancelledError
        decode = self._tokenizer.decode
        changed = [
            {"step": step, "instead_of": decode([own]), "chosen": decode(result.tokens[step : step + 1])}
            for step, own in result.changed
        ]
        text = self.decode(result.tokens).strip()
        return Written(text, result.stopped == "finished", changed, len(result.tokens), result.passes)
