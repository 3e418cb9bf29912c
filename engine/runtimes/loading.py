"""Picks the quickest runtime that suits a chat model and the machine."""

import json
import logging
from dataclasses import replace
from typing import Any, NamedTuple

from engine.decoding.batching import Runtime
from engine.hardware import Hardware, cpu_float_type
from engine.runtimes.converted import UNSUITED, converted
from engine.runtimes.onnx_model import OnnxModel
from engine.runtimes.pooled import PooledRuntime
from engine.runtimes.pretrained import loading

logger = logging.getLogger(__name__)


class Loaded(NamedTuple):
    tokenizer: Any
    ends: int | list[int] | None  # the tokens that end a reply, besides the tokenizer's own
    replicas: list[Runtime]
    hardware: Hardware  # as it turned out


def load(name: str, hardware: Hardware) -> Loaded:
    if hardware.dtype != "int8":
        return _in_torch(name, hardware)
    folder = converted("chat", name)
    if (folder / UNSUITED).exists():
        reason = (folder / UNSUITED).read_text(encoding="utf-8")
        logger.warning("%s runs through transformers, more slowly, because %s.", name, reason)
        return _in_torch(name, replace(hardware, dtype=cpu_float_type()), quiet=True)
    # AutoTokenizer would import torch, which costs a second and 200 MB.
    from transformers import PreTrainedTokenizerFast

    with loading(str(folder)):
        ends = json.loads((folder / "generation_config.json").read_bytes()).get("eos_token_id")
        tokenizer = PreTrainedTokenizerFast.from_pretrained(folder)
        return Loaded(tokenizer, ends, [PooledRuntime(OnnxModel(folder))], hardware)


def _in_torch(name: str, hardware: Hardware, quiet: bool = False) -> Loaded:
    from engine.runtimes.in_torch import load_in_torch, runtime_for

    tokenizer, models = load_in_torch(name, hardware)
    replicas = [runtime_for(model, tokenizer, quiet or model is not models[0]) for model in models]
    return Loaded(tokenizer, models[0].generation_config.eos_token_id, replicas, hardware)
