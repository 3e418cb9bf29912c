"""8-bit layers, which exist to be exported: their products are ONNX Runtime's integer ones.

A few channels of a transformer's activations are far larger than the rest, and would use up all 8 bits. A Hadamard
rotation spreads them over their block, and its inverse is folded into the weights (QuaRot, Ashkboos et al. 2024).
Each token has a scale of its own, so one chat's text never coarsens another's in a batch.
"""

import math
from functools import cache, reduce

import torch
from torch import Tensor, nn
from torch.onnx.ops import symbolic

OPSET = 23
BLOCK = 64
_ROWS_AT_ONCE = 8192  # bounds the float32 copy of a large matrix


@cache
def _hadamard(size: int) -> Tensor:
    factor = torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2)
    return reduce(torch.kron, [factor] * int(math.log2(size)), torch.ones(1, 1))


def _rotated(rows: Tensor, rotation: Tensor) -> Tensor:
    return (rows.reshape(-1, len(rotation)) @ rotation).reshape(-1, rows.shape[-1])


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, levels: int) -> None:
        super().__init__()
        self.rotation = _hadamard(math.gcd(linear.in_features, BLOCK))
        self.bias = None if linear.bias is None else linear.bias.detach().float()
        self.weight = torch.empty(linear.in_features, linear.out_features, dtype=torch.int8)
        self.scales = torch.empty(linear.out_features)
        for start in range(0, linear.out_features, _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            rows = _rotated(linear.weight[part].detach().float(), self.rotation)
            self.scales[part] = rows.abs().amax(1).clamp(min=1e-12) / levels
            self.weight[:, part] = (rows.T / self.scales[part]).round()
        self.step, self.zero = torch.tensor(1 / 127), torch.tensor(128, dtype=torch.uint8)

    def forward(self, hidden: Tensor) -> Tensor:
        rows = _rotated(hidden, self.rotation)
        peaks = rows.abs().amax(1, keepdim=True) + 1e-12
        rounded = symbolic(
            "QuantizeLinear", (rows / peaks, self.step, self.zero), dtype=torch.uint8, shape=rows.shape, version=OPSET
        )
        product = symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (rounded, self.weight, self.step, self.scales, self.zero),
            dtype=torch.float32,
            shape=(rows.shape[0], len(self.scales)),
            version=1,
        )
        output = product * peaks if self.bias is None else product * peaks + self.bias
        return output.reshape(*hidden.shape[:-1], len(self.scales))


class _HalfEmbedding(nn.Module):
    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self.weight = embedding.weight.detach().half()

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.weight).float()


def quantize(model: nn.Module, levels: int) -> None:
    """In place. Weights get `levels` steps to either side of zero, and what is neither kind of layer gets float32."""
    for name, layer in list(model.named_modules()):
        if type(layer) is nn.Linear:
            model.set_submodule(name, Int8Linear(layer, levels))
        elif type(layer) is nn.Embedding:
            model.set_submodule(name, _HalfEmbedding(layer))
    model.float()
