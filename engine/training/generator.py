"""A fine-tuned T5 that writes a triple, and then its question."""

from collections.abc import Sequence
from typing import Any

import torch
from anyascii import anyascii
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from engine.runtimes.pretrained import loading
from engine.training.tasks import Output, Setup, Task, Triple, next_tokens, read_output

MAX_SOURCE_TOKENS = 512
MAX_TARGET_TOKENS = 96


class Generator:
    def __init__(self, source: str, setup: Setup, **options: Any) -> None:
        self.setup = setup
        with loading(source):
            self.tokenizer = AutoTokenizer.from_pretrained(source)
            self.model = AutoModelForSeq2SeqLM.from_pretrained(source, **options)
        self.model.to("cuda" if torch.cuda.is_available() else "cpu")

    def encode(self, text: str) -> list[int]:
        """T5 has no tokens for most accented letters."""
        tokens: list[int] = self.tokenizer(anyascii(text), verbose=False).input_ids
        return tokens

    def source(self, task: Task) -> list[int]:
        """Without the oldest turns, if it is too long with them."""
        tokens = self.encode(self.setup.source(task))
        if len(tokens) > MAX_SOURCE_TOKENS and task.history:
            return self.source(task._replace(history=task.history[1:]))
        return tokens[:MAX_SOURCE_TOKENS]

    def write(self, task: Task, allowed: Sequence[Triple] = (), most: int = 1) -> list[Output]:
        """Greedily, or the best few by beam search."""
        openings = [self.encode(self.setup.opening(triple))[:-1] for triple in allowed]
        anything = list(range(len(self.tokenizer)))

        def may_follow(_: int, written: torch.Tensor) -> list[int]:
            return next_tokens(openings, written.tolist()[1:]) or anything

        with torch.inference_mode():
            rows = self.model.generate(
                torch.tensor([self.source(task)], device=self.model.device),
                max_new_tokens=MAX_TARGET_TOKENS,
                num_beams=most,
                num_return_sequences=most,
                prefix_allowed_tokens_fn=may_follow if openings else None,
            )
        return [read_output(text) for text in self.tokenizer.batch_decode(rows, skip_special_tokens=True)]
