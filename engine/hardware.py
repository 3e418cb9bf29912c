"""The device, number type and default model that suit this machine."""

from dataclasses import dataclass

import torch

CPU_MODEL = "ibm-granite/granite-4.0-350m"
GPU_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
GPU_MODEL_BYTES = 11 * 10**9  # 8 GB of weights, the encoder, and room for caches


@dataclass(frozen=True)
class Hardware:
    device: str
    dtype: torch.dtype
    default_model: str


def detect_hardware() -> Hardware:
    if torch.cuda.is_available():
        memory = sum(torch.cuda.get_device_properties(gpu).total_memory for gpu in range(torch.cuda.device_count()))
        dtype = torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
        return Hardware("cuda", dtype, GPU_MODEL if memory >= GPU_MODEL_BYTES else CPU_MODEL)
    # Emulated bfloat16 reads a prompt five times slower than float32.
    capabilities = torch.cpu.get_capabilities()
    native = capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")
    return Hardware("cpu", torch.bfloat16 if native else torch.float32, CPU_MODEL)
