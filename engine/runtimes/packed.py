"""An ordinary transformers model, run over a packed pass. It runs as it is on a GPU, and is exported for a CPU."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, DynamicCache, DynamicLayer, PreTrainedModel


def rewinds(model: PreTrainedModel) -> bool:
    """Sliding windows and recurrent layers forget their earlier states."""
    return all(type(layer) is DynamicLayer for layer in DynamicCache(config=model.config).layers)


@dataclass
class _Attending:
    pools: list[Tensor]  # keys, then values, of each layer: [heads, slots, width]
    context: Tensor
    mask: Tensor
    states: list[Tensor] = field(default_factory=list)  # of the new tokens, in the pools' order

    def after_context(self, new: Tensor) -> Tensor:
        self.states.append(new[0])
        if not self.pools:
            return new
        cached = self.pools[len(self.states) - 1].index_select(1, self.context.to(new.device))
        return torch.cat([cached, new[0]], dim=1)[None]


def _attend(
    _: nn.Module, query: Tensor, key: Tensor, value: Tensor, *__: Any, scaling: float, packed: _Attending, **___: Any
) -> tuple[Tensor, None]:
    keys, values = packed.after_context(key), packed.after_context(value)
    # The heads that share a key become further rows of one head, so that no key is copied for them.
    heads, shared = query.shape[1], key.shape[1]
    rows = query.reshape(1, shared, -1, query.shape[-1])
    mask = packed.mask.to(query.device).repeat(heads // shared, 1)
    attended = nn.functional.scaled_dot_product_attention(rows, keys, values, mask, scale=scaling)
    return attended.reshape(1, heads, -1, value.shape[-1]).transpose(1, 2), None


AttentionInterface.register("packed", _attend)


class Packed(nn.Module):
    """Takes the model over: its attention then reads the pools."""

    def __init__(self, model: PreTrainedModel) -> None:
        super().__init__()
        self.model = model
        model.set_attn_implementation("packed")

    def forward(
        self, tokens: Tensor, positions: Tensor, context: Tensor, visible: Tensor, wanted: Tensor, pools: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """The fields of a `Pass`. Returns logits, and what belongs in each pool."""
        dtype = pools[0].dtype if pools else self.model.dtype
        attending = _Attending(pools, context, torch.where(visible, 0.0, torch.finfo(dtype).min / 2).to(dtype))
        output = self.model(
            tokens[None], position_ids=positions[None], logits_to_keep=wanted, use_cache=False, packed=attending
        )
        return output.logits[0].float(), attending.states

    @torch.no_grad()
    def alone(self, tokens: Tensor) -> tuple[Tensor, list[Tensor]]:
        """One sequence with nothing cached. It shows the pools' shapes, and whether packing suits the model."""
        order = torch.arange(len(tokens), device=tokens.device)
        return self.forward(tokens, order, order[:0], order[:, None] >= order, order, [])
