import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch

from engine.hardware import CPU_MODEL, GPU_MODEL, Hardware, cpu_float_type, detect_hardware


@pytest.mark.parametrize(
    ("capabilities", "dtype"),
    [({"avx2": True}, "float32"), ({"avx512_f": True}, "float32"), ({"amx_bf16": True}, "bfloat16")],
)
def test_a_cpu_gets_bfloat16_only_where_it_is_native(monkeypatch, capabilities, dtype):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    assert detect_hardware() == Hardware("cpu", "int8", CPU_MODEL)
    assert cpu_float_type() == dtype


@pytest.mark.skipif(shutil.which("nvidia-smi") is not None, reason="there is a GPU")
def test_a_machine_with_no_gpu_driver_is_known_without_torch():
    program = "import sys, engine.hardware as h; print(h.detect_hardware().device, 'torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "cpu False\n"


@pytest.mark.parametrize(
    ("gigabytes", "native", "expected"),
    [(24, True, Hardware("cuda", "bfloat16", GPU_MODEL)), (6, False, Hardware("cuda", "float16", CPU_MODEL))],
)
def test_a_gpu_gets_the_larger_model_if_that_fits(monkeypatch, gigabytes, native, expected):
    monkeypatch.setattr("engine.hardware._may_have_gpu", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: SimpleNamespace(total_memory=gigabytes * 10**9))
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: native or including_emulation)
    assert detect_hardware() == expected
