"""A chat model: messages in, dual-decoded text out."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from transformers import AutoModelForCausalLM, AutoTokenizer

from engine.decoding.loop import Request, generate
from engine.decoding.rules import Rule
from engine.decoding.runtime import TransformersRuntime
from engine.hardware import Hardware
from engine.pretrained import loading
from kb.errors import UserError

SPARE_TOKENS = 24


@dataclass(frozen=True)
class Written:
    text: str
    finished: bool
    changed: list[dict[str, Any]]  # the steps at which dual decoding overruled the factual prompt
    tokens: int
    passes: int


class ChatModel:
    def __init__(self, name: str, hardware: Hardware) -> None:
        with loading(name):
            self._tokenizer: Any = AutoTokenizer.from_pretrained(name)
            device_map = "auto" if hardware.device == "cuda" else None
            self.model: Any = AutoModelForCausalLM.from_pretrained(name, dtype=hardware.dtype, device_map=device_map)
        if not self._tokenizer.chat_template:
            raise UserError(f"{name} is not a chat model: it has no chat template. Set TWINSAY_MODEL to one that is.")
        ends = self.model.generation_config.eos_token_id
        stop_tokens = {self._tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
        self.runtime = TransformersRuntime(self.model, frozenset(stop_tokens - {None}))
        markers = [token for token in self._tokenizer.get_added_vocab() if len(token.strip()) > 1]
        self._marker = re.compile(f"(?={'|'.join(map(re.escape, markers)) or '$^'})(.)", re.DOTALL)
        self.closing = threading.Event()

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

    def write(
        self,
        factual: Sequence[str],
        counterfactual: Sequence[str],
        rule: Rule,
        likely: Sequence[str],
        max_tokens: int = 0,
    ) -> Written:
        """`likely` are texts that the reply should be close to. They bound its length, and speed it up."""
        drafts = [self.encode(text) for text in likely]
        most = max_tokens or max(map(len, drafts)) + SPARE_TOKENS
        request = Request(self.prompt(factual), self.prompt(counterfactual), most, drafts)
        result = generate(self.runtime, request, rule, self.closing.is_set)
        decode = self._tokenizer.decode
        changed = [
            {"step": step, "instead_of": decode([own]), "chosen": decode(result.tokens[step : step + 1])}
            for step, own in result.changed
        ]
        text = decode(result.tokens, skip_special_tokens=True).strip()
        return Written(text, result.stopped == "finished", changed, len(result.tokens), result.passes)
