"""For a model that can't be packed: one sequence a pass, with transformers' own caches for the recent ones."""

from collections import deque
from collections.abc import Sequence
from copy import copy
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import torch
from transformers import DynamicCache, PreTrainedModel

from engine.decoding.batching import Row
from engine.decoding.loop import DRAFT_TOKENS
from engine.decoding.rules import Logits
from engine.runtimes.packed import rewinds

CACHED_SEQUENCES = 8


def shared_length(first: list[int], second: list[int]) -> int:
    return sum(takewhile(bool, map(eq, first, second, strict=False)))


class _Cached(NamedTuple):
    tokens: list[int]
    cache: DynamicCache


class StepwiseRuntime:
    def __init__(self, model: PreTrainedModel) -> None:
        self._model = model
        self._cached: deque[_Cached] = deque(maxlen=CACHED_SEQUENCES)
        self.rewinds = rewinds(model)

    @torch.inference_mode()
    def step(self, waiting: Sequence[Row]) -> list[Logits]:
        tokens, last = waiting[0]
        cache, done = self._resume(tokens[:-last])
        new = torch.tensor([tokens[done:]], device=self._model.device)
        output = self._model(input_ids=new, cache=cache, use_cache=True, logits_to_keep=last)
        self._cached.appendleft(_Cached(tokens, cache))
        return [output.logits[0, -last:].float().cpu().numpy()]

    def _resume(self, tokens: list[int]) -> tuple[DynamicCache, int]:
        """A cache that holds as long a start of these tokens as any does, and that length."""
        shared, best = 0, 0
        for index, cached in enumerate(self._cached):
            length = shared_length(cached.tokens, tokens)
            if length > shared and (self.rewinds or length == len(cached.tokens)):
                shared, best = length, index
        if not shared:
            return DynamicCache(config=self._model.config), 0
        surplus, cache = len(self._cached[best].tokens) - shared, self._cached[best].cache
        if surplus <= DRAFT_TOKENS:
            del self._cached[best]
        else:  # a branch; these layers replace their tensors and never write to them, so both can share
            cache = copy(cache)
            cache.layers = [copy(layer) for layer in cache.layers]
        if surplus:
            cache.crop(-surplus)
        return cache, shared
