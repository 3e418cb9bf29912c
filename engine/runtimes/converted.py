"""Models converted for ONNX Runtime, in the user's cache folder. Using one imports no torch."""

import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from platformdirs import user_cache_path
from xxhash import xxh3_64_hexdigest

from engine.runtimes.onnx_model import session
from kb.errors import UserError

Kind = Literal["chat", "encoder"]

FORMAT = 1  # raise it when a conversion would come out differently
UNSUITED = "unsuited.txt"  # in place of a graph: why there is none


def converted(kind: Kind, name: str) -> Path:
    """The folder, which is made on first use. A process of its own makes it, and then gives the memory back."""
    local = Path(name).resolve()
    files = sorted((str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in local.glob("*")) if local.is_dir() else []
    key = xxh3_64_hexdigest(repr((FORMAT, kind, files or name, weight_levels())).encode())
    folder = user_cache_path("twinsay") / "models" / f"{local.name}-{key}"
    if not folder.exists():
        command = [sys.executable, "-P", "-m", "engine.runtimes.conversion", kind, name, str(folder)]
        ended = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=False)
        if not folder.exists():
            stopped = f"Preparing {name} stopped early (status {ended.returncode}). Check the free memory and disk."
            raise UserError(ended.stdout.strip().rpartition("\n")[2] or stopped)
    return folder


@cache
def weight_levels() -> int:
    """An x86 CPU without VNNI adds pairs of products in 16 bits. There, 7-bit weights keep them from overflowing."""
    from onnx import parser

    probe = parser.parse_model(
        """<ir_version: 10, opset_import: ["" : 13]>
        probe (uint8[2, 64] a, int8[64, 2] b) => (int32[2, 2] c) { c = MatMulInteger(a, b) }"""
    )
    largest = {"a": np.full((2, 64), 255, np.uint8), "b": np.full((64, 2), 127, np.int8)}
    (products,) = session(probe.SerializeToString()).run(None, largest)
    return 127 if (products == 64 * 255 * 127).all() else 63
