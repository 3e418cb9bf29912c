"""Runs a packed model in torch. On one GPU, each shape of pass is captured once as a CUDA graph, and then replayed."""

import logging
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from engine.decoding.rules import Logits
from engine.runtimes.packed import Packed
from engine.runtimes.pooled import Limits, Pass, slots_for

logger = logging.getLogger(__name__)

Forward = Callable[[list[Tensor]], Tensor]


class TorchModel:
    limits = Limits(tokens=512, pairs=4_000_000)

    def __init__(self, packed: Packed, static: bool) -> None:
        """With `static`, passes are padded to a few shapes."""
        self._packed = packed
        self._static = static
        self._device = packed.model.device
        _, states = packed.alone(torch.zeros(1, dtype=torch.long, device=self._device))
        self.slots = slots_for(sum(state.nbytes for state in states))
        # Padding reads and writes the one spare slot.
        self._pools = [state.new_zeros(state.shape[0], self.slots + 1, state.shape[2]) for state in states]
        self._captures = static and self._device.type == "cuda"
        self._graph_memory = torch.cuda.graph_pool_handle() if self._captures else None
        self._graphs: dict[tuple[int, ...], Forward] = {}

    @torch.inference_mode()
    def run(self, work: Pass) -> Logits:
        inputs = [torch.from_numpy(array) for array in (_padded(work, self.slots) if self._static else work)]
        try:
            return self._forward_for(inputs)(inputs)[: len(work.wanted)].cpu().numpy()
        except torch.OutOfMemoryError as error:
            self._graphs.clear()
            raise MemoryError from error

    def _forward_for(self, inputs: list[Tensor]) -> Forward:
        shape = tuple(map(len, inputs))
        if self._captures and shape not in self._graphs:
            try:
                self._graphs[shape] = self._capture(inputs)
            except torch.OutOfMemoryError:
                raise
            except RuntimeError as error:
                self._captures = False
                logger.warning("This model runs without CUDA graphs: %s", str(error).partition("\n")[0])
        return self._graphs.get(shape, self._forward)

    def _forward(self, inputs: list[Tensor]) -> Tensor:
        tokens, positions, context, visible, wanted, slots = (tensor.to(self._device) for tensor in inputs)
        logits, states = self._packed.forward(tokens, positions, context, visible, wanted, self._pools)
        for pool, new in zip(self._pools, states, strict=True):
            pool.index_copy_(1, slots.to(pool.device), new)
        return logits

    def _capture(self, example: list[Tensor]) -> Forward:
        """A pass never reads the slots that it writes, so running it more than once does no harm."""
        held = [tensor.to(self._device) for tensor in example]
        graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream(self._device)
        stream.wait_stream(torch.cuda.current_stream(self._device))
        with torch.cuda.device(self._device), torch.cuda.stream(stream):
            self._forward(held)  # libraries set themselves up on first use, which can't be captured
            with torch.cuda.graph(graph, self._graph_memory, stream, capture_error_mode="thread_local"):
                logits = self._forward(held)

        def replay(inputs: list[Tensor]) -> Tensor:
            with torch.cuda.device(self._device):
                for target, source in zip(held, inputs, strict=True):
                    target.copy_(source)
                graph.replay()
            return logits

        return replay


def _padded(work: Pass, spare_slot: int) -> Pass:
    cached, new, wanted = len(work.context), len(work.tokens), len(work.wanted)
    more_cached, more_new, more_wanted = _to_fill(cached, 512), _to_fill(new, 32), _to_fill(wanted, 32)
    visible = np.insert(work.visible, [cached] * more_cached, False, axis=1)
    return Pass(
        np.pad(work.tokens, (0, more_new)),
        np.pad(work.positions, (0, more_new)),
        np.pad(work.context, (0, more_cached), constant_values=spare_slot),
        np.pad(visible, (0, more_new)),
        np.pad(work.wanted, (0, more_wanted)),
        np.pad(work.slots, (0, more_new), constant_values=spare_slot),
    )


def _to_fill(length: int, least: int) -> int:
    """What `length` lacks to a power of two."""
    return max(least, 1 << (length - 1).bit_length()) - length
