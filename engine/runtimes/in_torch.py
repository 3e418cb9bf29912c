"""Puts a chat model on the machine's GPUs, or on its CPU in floating point."""

import logging
from typing import Any

import torch
from transformers import PreTrainedModel

from engine.decoding.batching import Runtime
from engine.hardware import Hardware
from engine.runtimes.pooled import PooledRuntime
from engine.runtimes.sources import Unsuited, load_chat_model, pack, sample_tokens
from engine.runtimes.stepwise import StepwiseRuntime
from engine.runtimes.torch_model import TorchModel

logger = logging.getLogger(__name__)

WEIGHTS_SHARE = 0.75  # of a GPU's memory; the rest is for the cache and the passes


def load_in_torch(name: str, hardware: Hardware) -> tuple[Any, list[PreTrainedModel]]:
    """Its tokenizer, and a replica for each GPU. A model too large for one GPU is spread over all of them."""
    tokenizer, model = load_chat_model(name, dtype=hardware.dtype)
    if hardware.device == "cpu":
        return tokenizer, [model]
    needed = model.get_memory_footprint() / WEIGHTS_SHARE
    del model
    roomy = [gpu for gpu in range(torch.cuda.device_count()) if torch.cuda.mem_get_info(gpu)[0] > needed]
    places = [{"": gpu} for gpu in roomy] if roomy else ["auto"]
    return tokenizer, [load_chat_model(name, dtype=hardware.dtype, device_map=place)[1] for place in places]


def runtime_for(model: PreTrainedModel, tokenizer: Any, quiet: bool = False) -> Runtime:
    try:
        packed = pack(model, sample_tokens(tokenizer))
    except Unsuited as reason:
        if not quiet:
            logger.warning("%s runs through transformers, more slowly, because %s.", model.name_or_path, reason)
        return StepwiseRuntime(model)
    return PooledRuntime(TorchModel(packed, static=on_one_gpu(model)))


def on_one_gpu(model: PreTrainedModel) -> bool:
    return model.device.type == "cuda" and len({weight.device for weight in model.parameters()}) == 1
