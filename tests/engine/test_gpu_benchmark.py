from benchmarks.speed import gpu
from engine.hardware import Hardware


def test_the_gpu_benchmark_runs_on_a_cpu(monkeypatch):
    monkeypatch.setattr(gpu, "REPLY", 4)
    measured = gpu.measure(gpu.Shape(1, 16, 16, 4, 2, 50), Hardware(dtype="bfloat16"), runs=1)
    assert min(measured) > 0
