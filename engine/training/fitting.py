"""Fine-tunes the generator, within a budget of time."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

import torch
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm
from transformers.utils.logging import disable_progress_bar

from engine.hardware import cpu_float_type
from engine.training.generator import Generator
from engine.training.kgconv import Corpus, Instance
from engine.training.record import RECORD, Record

BATCH = 8
LEARNING_RATE = 6e-4
WARM_UP = 0.03  # of the budget
PATIENCE = 2  # epochs without a better validation loss
VALIDATION_EXAMPLES = 96
_IGNORED = -100


def fit(record: Record, train: Corpus, validation: Corpus, folder: Path, epochs: float, minutes: float) -> Record:
    """Ends when the epochs or the minutes are spent, or early. The folder has the best epoch so far at all times."""
    torch.manual_seed(0)
    # On a CPU, drawing dropout's masks costs as much as the products, and few epochs overfit little.
    generator = Generator(record.base, record.setup, **({} if torch.cuda.is_available() else {"dropout_rate": 0.0}))
    disable_progress_bar()  # that of each save would break into ours
    optimizer = torch.optim.AdamW(generator.model.parameters(), fused=True)
    held_out = list(islice(validation.instances(Random(0)), VALIDATION_EXAMPLES))
    started, cpu_started, seen, best_epoch = time.monotonic(), time.process_time(), 0, 0

    def spent() -> float:
        return max(seen / (epochs * len(train)), (time.monotonic() - started) / 60 / minutes)

    with tqdm(total=100, unit="%", mininterval=5, leave=False) as progress:
        for epoch in range(math.ceil(epochs)):
            for batch in _batches(train.instances(Random(epoch))):
                rate = LEARNING_RATE * min((spent() + 1e-3) / WARM_UP, max(0, 1 - spent()))
                progress.set_postfix(loss=_step(generator, optimizer, batch, rate), examples=seen, refresh=False)
                seen += len(batch)
                progress.update(min(100, int(100 * spent())) - progress.n)
                if spent() >= 1:
                    break
            loss = _validation_loss(generator, held_out) if held_out else None
            if loss is None or record.validation_loss is None or loss < record.validation_loss:
                wall, cpu = (time.monotonic() - started) / 60, (time.process_time() - cpu_started) / 60
                figures = {"epochs": seen / len(train), "minutes": wall, "cpu_minutes": cpu}
                rounded = {name: round(figure, 2) for name, figure in figures.items()}
                record = record.model_copy(update=rounded | {"examples": seen, "validation_loss": loss})
                _save(generator, record, folder)
                best_epoch = epoch
            if spent() >= 1 or epoch - best_epoch >= PATIENCE:
                break
    return record


def _batches(instances: Iterator[Instance]) -> Iterator[list[Instance]]:
    while batch := list(islice(instances, BATCH)):
        yield batch


def _step(generator: Generator, optimizer: torch.optim.Optimizer, batch: list[Instance], rate: float) -> float:
    generator.model.train()
    total = 0.0
    for share, loss in _losses(generator, batch):
        (share * loss).backward()
        total += share * loss.item()
    torch.nn.utils.clip_grad_norm_(generator.model.parameters(), 1.0)
    optimizer.param_groups[0]["lr"] = rate
    optimizer.step()
    optimizer.zero_grad()
    return total


@torch.no_grad()
def _validation_loss(generator: Generator, instances: Sequence[Instance]) -> float:
    generator.model.eval()
    return round(sum(share * loss.item() for share, loss in _losses(generator, instances)), 4)


def _losses(generator: Generator, instances: Sequence[Instance]) -> Iterator[tuple[float, torch.Tensor]]:
    """Of groups of like length, each with its share of the whole. A CPU pays for all padding, so it takes pairs."""
    device = generator.model.device
    pairs = [(generator.source(one.task), generator.encode(generator.setup.target(one.target))) for one in instances]
    pairs.sort(key=lambda pair: len(pair[0]))
    size = 2 if device.type == "cpu" else BATCH
    halved = cpu_float_type() == "bfloat16" if device.type == "cpu" else torch.cuda.is_bf16_supported()
    for start in range(0, len(pairs), size):
        sources, targets = (
            pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=_IGNORED).to(device)
            for rows in zip(*pairs[start : start + size], strict=True)
        )
        with torch.autocast(device.type, torch.bfloat16, enabled=halved):
            output = generator.model(input_ids=sources.clamp(min=0), attention_mask=sources >= 0, labels=targets)
        yield len(sources) / len(pairs), output.loss


def _save(generator: Generator, record: Record, folder: Path) -> None:
    generator.model.save_pretrained(folder)
    generator.tokenizer.save_pretrained(folder)
    (folder / RECORD).write_text(record.model_dump_json(indent=2), encoding="utf-8")
