"""Every shortcut of every runtime, on tiny random models in float32."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import MistralConfig, MistralForCausalLM

from engine.decoding.batching import Batcher, Row
from engine.decoding.loop import Request, generate
from engine.decoding.rules import paper
from engine.runtimes.packed import Packed
from engine.runtimes.pooled import Limits, PooledRuntime
from engine.runtimes.sources import Unsuited, pack
from engine.runtimes.stepwise import StepwiseRuntime
from engine.runtimes.torch_model import TorchModel
from tests.engine.reference import TOKENS, reference

PROMPTS = st.lists(st.integers(1, 3), min_size=1, max_size=30)
STOP = frozenset({0})


@cache
def tiny(window=None):
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 4, "num_key_value_heads": 2}
    config = MistralConfig(vocab_size=24, num_hidden_layers=2, sliding_window=window, initializer_range=0.5, **shape)
    return MistralForCausalLM(config).eval()


def backend(static=False, **limits):
    model = TorchModel(Packed(deepcopy(tiny())), static)
    vars(model).update(limits)
    return model


@torch.no_grad()
def afresh(row):
    return tiny()(torch.tensor([row.tokens])).logits[0, -row.last :].numpy()


@cache
def batcher(kind):
    return Batcher(
        {
            "pooled": lambda: PooledRuntime(backend()),
            "padded as for CUDA graphs": lambda: PooledRuntime(backend(static=True)),
            "cramped": lambda: PooledRuntime(backend(slots=80, limits=Limits(tokens=12, pairs=600))),
            "stepwise": lambda: StepwiseRuntime(tiny()),
            "sliding window": lambda: StepwiseRuntime(tiny(4)),
        }[kind]()
    )


@pytest.mark.parametrize("kind", ["pooled", "padded as for CUDA graphs", "cramped", "stepwise", "sliding window"])
@settings(max_examples=6)
@given(pairs=st.lists(st.lists(PROMPTS, min_size=2, max_size=2, unique_by=tuple), min_size=1, max_size=4))
def test_any_chats_at_once_get_the_tokens_of_the_reference(kind, pairs):
    model, original = batcher(kind), tiny(4 if kind == "sliding window" else None)
    requests = [Request([1] * 6 + pair[0], [1] * 6 + pair[1], TOKENS, STOP, pair) for pair in pairs]
    with ThreadPoolExecutor(len(requests)) as chats:
        results = list(chats.map(lambda request: generate(model, request, paper).tokens, requests))
    assert results == [reference(original, request.factual, request.counterfactual, STOP) for request in requests]


@settings(max_examples=40)
@given(batches=st.lists(st.lists(st.tuples(PROMPTS, st.integers(1, 5)), min_size=1, max_size=5), max_size=5))
def test_a_row_gets_the_same_logits_whatever_shares_its_pass_or_was_evicted(batches):
    runtime = PooledRuntime(backend(slots=48))
    for batch in batches:
        waiting = [Row(tokens, min(last, len(tokens))) for tokens, last in batch]
        while waiting:
            for logits in runtime.step(waiting):
                np.testing.assert_allclose(logits, afresh(waiting.pop(0)), atol=1e-3)


def test_chats_share_one_pass_and_a_common_start_is_computed_once(monkeypatch):
    model, sizes = backend(), []
    run, runtime = model.run, PooledRuntime(model)
    monkeypatch.setattr(model, "run", lambda work: sizes.append(len(work.tokens)) or run(work))
    assert len(runtime.step([Row([1] * 20 + [end], 1) for end in (2, 3, 4)])) == 3
    runtime.step([Row([1] * 20 + [2, 5], 1)])
    assert sizes == [23, 1]


def test_running_out_of_memory_shrinks_the_batch_and_loses_no_request(monkeypatch):
    forward = Packed.forward

    def cramped(self, tokens, *rest):
        if len(tokens) > 7:
            raise torch.OutOfMemoryError
        return forward(self, tokens, *rest)

    monkeypatch.setattr(Packed, "forward", cramped)
    model, rows = Batcher(PooledRuntime(backend())), [Row([start] * 20, 2) for start in range(1, 6)]
    with ThreadPoolExecutor(len(rows)) as chats:
        for row, logits in zip(rows, chats.map(lambda row: model.logits(*row), rows), strict=True):
            np.testing.assert_allclose(logits, afresh(row), atol=1e-3)


def test_a_row_that_fails_takes_no_other_with_it():
    model = Batcher(PooledRuntime(backend()))
    with ThreadPoolExecutor(8) as chats:
        results = [chats.submit(model.logits, [1, 999 if chat == 3 else chat]) for chat in range(8)]
    assert [chat for chat, result in enumerate(results) if result.exception()] == [3]
    np.testing.assert_allclose(results[4].result(), afresh(Row([1, 4], 1)), atol=1e-3)


def test_a_sliding_window_is_not_packed():
    with pytest.raises(Unsuited, match="sliding-window"):
        pack(tiny(4), [1, 2, 3])


@pytest.mark.parametrize("likely", [[], [[5] * 9], "right"])
def test_owed_tokens_follow_whatever_was_drafted(likely):
    prompt, owed = [1, 2, 3], [7, 8, 9]
    start = reference(tiny(), prompt, prompt, set(), weight=0.0)[:2] + owed
    expected = start + reference(tiny(), prompt + start, prompt + start, set(), weight=0.0)
    drafts = [expected] if likely == "right" else likely
    request = Request(prompt, prompt, len(expected), frozenset(), drafts, lambda reply: owed.copy() * (len(reply) == 2))
    assert generate(batcher("pooled"), request, paper).tokens == expected
