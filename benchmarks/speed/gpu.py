"""Dual decoding beside transformers' guided `generate`, with random weights in the shapes of real models.

Nothing is drafted, since random weights copy nothing. So each token reads all of the weights once.
"""

import argparse
from functools import partial
from random import Random
from statistics import median
from typing import NamedTuple

import torch
from transformers import AutoModelForCausalLM, LlamaConfig

from benchmarks.speed.peers import Guided, timed
from engine.decoding.batching import Batcher
from engine.decoding.loop import Request, generate
from engine.decoding.rules import among_plausible
from engine.hardware import Hardware, detect_hardware
from engine.runtimes.packed import Packed
from engine.runtimes.pooled import PooledRuntime
from engine.runtimes.torch_model import TorchModel

SHARED, HISTORY, QUESTION, REPLY = 200, 60, 40, 128  # tokens
RUNS = 5


class Shape(NamedTuple):
    num_hidden_layers: int
    hidden_size: int
    intermediate_size: int
    num_attention_heads: int = 32
    num_key_value_heads: int = 8
    vocab_size: int = 128_256
    tie_word_embeddings: bool = False


SHAPES = {"1B": Shape(16, 2048, 8192, tie_word_embeddings=True), "8B": Shape(32, 4096, 14336)}


class Measured(NamedTuple):
    ours: float  # seconds a reply
    transformers: float
    bytes_a_second: float  # of weights that our passes read


def measure(shape: Shape, hardware: Hardware, runs: int = RUNS) -> Measured:
    with torch.device(hardware.device):
        model = AutoModelForCausalLM.from_config(LlamaConfig(**shape._asdict()), dtype=hardware.dtype).eval()
    tokens = partial(Random(0).choices, range(3, shape.vocab_size))
    shared, requests = tokens(k=SHARED), []
    for _ in range(runs + 1):  # the first warms up
        question = tokens(k=QUESTION)
        requests.append(Request(shared + tokens(k=HISTORY) + question, shared + question, REPLY, frozenset()))

    guided = Guided(model)
    theirs = [timed(partial(guided.complete, r.factual, r.counterfactual[SHARED:], REPLY)) for r in requests]
    packed = Batcher(PooledRuntime(TorchModel(Packed(model), static=True)))
    passes: list[int] = []

    def decode(request: Request) -> None:
        passes.append(generate(packed, request, among_plausible).passes)

    ours = [timed(partial(decode, request)) for request in requests]
    read = sum(layer.weight.nbytes for layer in model.modules() if isinstance(layer, torch.nn.Linear))
    return Measured(median(ours[1:]), median(theirs[1:]), read * sum(passes[1:]) / sum(ours[1:]))


def memory_bandwidth(device: str) -> float:
    """Bytes a second, in reading 2 GiB."""
    block = torch.ones(2**29, device=device)
    return block.nbytes / min(timed(lambda: block.sum().item()) for _ in range(10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    hardware, names = detect_hardware(), parser.parse_args().shapes
    if hardware.device != "cuda":
        parser.error("there is no GPU")
    bandwidth = memory_bandwidth(hardware.device)
    print(f"{torch.cuda.get_device_name()}, {hardware.dtype}, reads {bandwidth / 1e9:.0f} GB/s")
    for name in names:
        ours, theirs, reading = measure(SHAPES[name], hardware)
        print(
            f"{name}: {REPLY / ours:.0f} tokens/s, {theirs / ours:.1f} times transformers' {REPLY / theirs:.0f};"
            f" {reading / bandwidth:.0%} of the bandwidth"
        )


if __name__ == "__main__":
    main()
