"""Runs a converted model on ONNX Runtime."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import psutil

from engine.decoding.rules import Logits
from engine.runtimes.pooled import Limits, Pass, slots_for

GRAPH = "model.onnx"


def session(graph: Path | bytes, spinning: bool = False) -> Any:
    """Spinning threads are quicker between the many small steps of a pass, but hold their cores."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads()
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it would keep a plan for every shape of pass
    options.add_session_config_entry("session.intra_op.allow_spinning", str(int(spinning)))
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def threads() -> int:
    cores = min(psutil.cpu_count(logical=False) or 1, os.process_cpu_count() or 1)
    return int(os.environ.get("OMP_NUM_THREADS") or cores)


class OnnxModel:
    # Every token of a pass is scored against every other, and past this many pairs that costs more than a new pass.
    limits = Limits(tokens=256, pairs=50_000)

    def __init__(self, folder: Path) -> None:
        self._session = session(folder / GRAPH, spinning=True)
        shapes = {pool.name: pool.shape for pool in self._session.get_inputs() if pool.name not in Pass._fields}
        self.slots = slots_for(sum(4 * heads * width for heads, _, width in shapes.values()))
        self._pools = {name: np.zeros((shape[0], self.slots, shape[2]), np.float32) for name, shape in shapes.items()}

    def run(self, work: Pass) -> Logits:
        inputs = work._asdict() | self._pools
        del inputs["slots"]
        logits, *states = self._session.run(None, inputs)
        for pool, new in zip(self._pools.values(), states, strict=True):
            pool[:, work.slots] = new
        return np.asarray(logits)
