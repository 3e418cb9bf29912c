"""The 8-bit path, from a model's folder to its logits."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, MistralConfig, MistralForCausalLM

from engine.decoding.batching import Row
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import plain
from engine.hardware import CPU_MODEL, Hardware
from engine.runtimes.loading import load
from kb.errors import UserError


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def save(window=None):
        torch.manual_seed(0)
        tokenizer = AutoTokenizer.from_pretrained(CPU_MODEL)
        shape = {"hidden_size": 96, "intermediate_size": 64, "num_attention_heads": 4, "num_key_value_heads": 2}
        config = MistralConfig(vocab_size=len(tokenizer), num_hidden_layers=1, sliding_window=window, **shape)
        model = MistralForCausalLM(config).eval()
        for part in (tokenizer, model):
            part.save_pretrained(tmp_path / "model")
        return str(tmp_path / "model"), model

    return save


def test_a_conversion_that_was_killed_is_done_again_and_keeps_the_logits(saved):
    folder, original = saved()
    program = f"from engine.runtimes.converted import converted; converted('chat', {folder!r})"
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE, start_new_session=True) as first:
        assert any(b"tracing" in shown for shown in iter(first.stderr.read1, b""))
        os.killpg(first.pid, 9)

    loaded = load(folder, Hardware())
    (runtime,), tokens = loaded.replicas, list(range(100, 120))
    runtime.step([Row(tokens[:12], 1)])
    logits, _ = runtime.step([Row(tokens, 3), Row(tokens[::-1], 1)])

    assert loaded.hardware.dtype == "int8"
    np.testing.assert_allclose(logits, original(torch.tensor([tokens])).logits[0, -3:].detach(), atol=0.05)


def test_a_model_that_the_fast_path_cannot_take_still_runs_and_one_line_says_so(saved, caplog):
    folder, _ = saved(window=4)
    model = ChatModel(folder, Hardware())
    assert caplog.messages == [
        f"{folder} runs through transformers, more slowly, because it has sliding-window or recurrent layers."
    ]
    assert model.write(["Hello"], ["Hello"], plain, [""], max_tokens=3).tokens == 3


def test_a_folder_with_no_model_gives_one_line(saved, tmp_path):
    with pytest.raises(UserError, match=r"^Can't load the model .* Check its name or folder, and the network\.$"):
        ChatModel(str(tmp_path), Hardware())


def test_a_process_that_loaded_a_model_ends_quietly():
    program = "from engine.runtimes.pretrained import loading\nwith loading('x'): import torch._dynamo"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stderr == ""


def test_the_libraries_are_told_not_to_report_home_or_fetch_code():
    program = "import os, engine.encoder; print(os.environ['ORT_DISABLE_TELEMETRY'], os.environ['USE_HUB_KERNELS'])"
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0", "USE_HUB_KERNELS": "YES"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment, text=True) == "1 NO\n"
