"""A fine-tuned T5 that writes a triple, and then its question."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from anyascii import anyascii
from pydantic import BaseModel
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from engine.evaluation.files import read_json
from engine.runtimes.pretrained import loading
from engine.training.tasks import Output, Setup, Task, Triple, read_output
from kb.errors import UserError

RECORD = "generator.json"
MAX_SOURCE_TOKENS = 512
MAX_TARGET_TOKENS = 96


class Record(BaseModel):
    """How a folder's model was trained."""

    setup: Setup
    base: str
    examples: int = 0
    epochs: float = 0
    minutes: float = 0
    cpu_minutes: float = 0
    validation_loss: float | None = None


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
        """Greedily, or the best few by beam search. If any triples are `allowed`, it can write no other."""
        openings = [self.encode(self.setup.opening(triple))[:-1] for triple in allowed]
        anything = list(range(len(self.tokenizer)))

        def may_follow(_: int, written: torch.Tensor) -> list[int]:
            tokens = written.tolist()[1:]
            ahead = [opening[len(tokens) :] for opening in openings if opening[: len(tokens)] == tokens]
            return [rest[0] for rest in ahead if rest] or anything

        with torch.inference_mode():
            rows = self.model.generate(
                torch.tensor([self.source(task)], device=self.model.device),
                max_new_tokens=MAX_TARGET_TOKENS,
                num_beams=most,
                num_return_sequences=most,
                prefix_allowed_tokens_fn=may_follow if openings else None,
            )
        return [read_output(text) for text in self.tokenizer.batch_decode(rows, skip_special_tokens=True)]


def read_record(folder: Path) -> Record:
    if not (folder / RECORD).is_file():
        raise UserError(f"{folder} is not a folder that `twinsay train` wrote.")
    return read_json(folder / RECORD, Record, "a trained generator's record")


def load_generator(folder: Path) -> Generator:
    return Generator(str(folder), read_record(folder).setup)
