"""Converts a model to an 8-bit ONNX graph. `converted` runs this as a program, and reads a refusal from its output."""

import logging
import shutil
import sys
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from torch import Tensor, nn
from torch.export import Dim
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from engine.decoding.batching import Row
from engine.runtimes.converted import UNSUITED, weight_levels
from engine.runtimes.onnx_model import GRAPH, OnnxModel
from engine.runtimes.pooled import PooledRuntime
from engine.runtimes.pretrained import loading
from engine.runtimes.quantized import OPSET, quantize
from engine.runtimes.sources import Unsuited, load_chat_model, pack, require_close, sample_tokens
from kb.errors import UserError

_ANY = Dim.DYNAMIC


def convert(kind: str, name: str, folder: Path) -> None:
    """The folder appears whole or not at all, so a kill costs only the time spent."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    unfinished = folder.with_name(f"{folder.name}.unfinished")
    with FileLock(f"{folder}.lock"):
        if folder.exists():
            return
        shutil.rmtree(unfinished, ignore_errors=True)
        stages = (_chat_stages if kind == "chat" else _encoder_stages)(name, unfinished)
        try:
            _show_progress(name, next(stages), stages)
        except Unsuited as reason:
            shutil.rmtree(unfinished)
            unfinished.mkdir()
            (unfinished / UNSUITED).write_text(str(reason), encoding="utf-8")
        unfinished.rename(folder)


def _show_progress(name: str, stage: str | None, stages: Iterator[str]) -> None:
    layout = "{desc} |{bar:12}| {elapsed}{postfix}"
    with tqdm(desc=f"Preparing {name}, once", total=3, bar_format=layout) as bar, ThreadPoolExecutor(1) as worker:
        while stage:
            bar.set_postfix_str(stage)
            running = worker.submit(next, stages, None)
            while wait([running], timeout=1 if sys.stderr.isatty() else None).not_done:
                bar.refresh()
            stage = running.result()
            bar.update()


def _chat_stages(name: str, folder: Path) -> Iterator[str]:
    tokenizer, model = load_chat_model(name, dtype="auto")
    tokenizer.save_pretrained(folder)
    model.generation_config.to_json_file(folder / "generation_config.json")
    yield "rounding to 8 bits"
    sample = sample_tokens(tokenizer)
    packed = pack(model, sample)
    expected, states = packed.alone(torch.tensor(sample))
    quantize(model, weight_levels())
    yield "tracing, which takes a minute or two"
    # Lengths differ, so that none is taken to equal another.
    new, cached, wanted = torch.arange(5), torch.arange(7), torch.arange(3)
    pools = [torch.zeros(state.shape[0], 11, state.shape[2]) for state in states]
    example = (new, new.clone(), cached, torch.ones(5, 12, dtype=torch.bool), wanted, pools)
    shapes = ({0: _ANY}, {0: _ANY}, {0: _ANY}, {0: _ANY, 1: _ANY}, {0: _ANY}, [{1: _ANY}] * len(pools))
    try:
        _export(packed, example, shapes, folder)
    except torch.onnx.OnnxExporterError as error:
        raise Unsuited("it can't be exported to ONNX") from error
    del model, packed
    yield "comparing with the original"
    (logits,) = PooledRuntime(OnnxModel(folder)).step([Row(sample, len(sample))])
    require_close(torch.from_numpy(logits), expected, "8 bits change its output too much")


class _Embedder(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        return nn.functional.normalize(self.model(input_ids, attention_mask).last_hidden_state[:, 0])


def _encoder_stages(name: str, folder: Path) -> Iterator[str]:
    with loading(name):
        tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name, dtype="auto")
    yield "saving its vocabulary"
    tokenizer.save_pretrained(folder)
    yield "rounding to 8 bits"
    quantize(model, weight_levels())
    yield "tracing"
    example = torch.ones(2, 5, dtype=torch.long)
    _export(_Embedder(model), (example, example.clone()), ({0: _ANY, 1: _ANY},) * 2, folder)


def _export(module: nn.Module, example: tuple[Any, ...], shapes: tuple[Any, ...], folder: Path) -> None:
    torch.onnx.export(module.eval(), example, folder / GRAPH, dynamic_shapes=shapes, opset_version=OPSET, verbose=False)


if __name__ == "__main__":
    # The exporter remarks on every layer.
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    try:
        convert(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except UserError as error:
        print(error)
    except OSError as error:
        print(f"Can't prepare {sys.argv[2]} in {sys.argv[3]}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit(130)
