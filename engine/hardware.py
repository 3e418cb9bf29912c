"""The device, number type and default model that suit this machine."""

import ctypes
import sys
from dataclasses import dataclass
from importlib.metadata import version
from typing import Literal

CPU_MODEL = "ibm-granite/granite-4.0-350m"
GPU_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
GPU_MODEL_BYTES = 11 * 10**9  # 8 GB of weights, and room for caches

NumberType = Literal["int8", "float32", "bfloat16", "float16"]


@dataclass(frozen=True)
class Hardware:
    device: Literal["cpu", "cuda"] = "cpu"
    dtype: NumberType = "int8"
    default_model: str = CPU_MODEL


def detect_hardware() -> Hardware:
    if not _may_have_gpu():
        return Hardware()
    import torch

    if not torch.cuda.is_available():
        return Hardware()
    memory = sum(torch.cuda.get_device_properties(gpu).total_memory for gpu in range(torch.cuda.device_count()))
    dtype: NumberType = "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    return Hardware("cuda", dtype, GPU_MODEL if memory >= GPU_MODEL_BYTES else CPU_MODEL)


def _may_have_gpu() -> bool:
    """Importing torch to ask would cost two seconds and some hundreds of MB."""
    build = version("torch").partition("+")[2]
    if build == "cpu":
        return False
    if build.startswith("rocm"):
        return True
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def cpu_float_type() -> NumberType:
    """Emulated bfloat16 reads a prompt five times slower than float32."""
    import torch

    capabilities = torch.cpu.get_capabilities()
    return "bfloat16" if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16") else "float32"
