"""What only a GPU can show: placing the model, CUDA graphs, half precision and real exhaustion of memory."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AutoModelForCausalLM, MistralConfig, PreTrainedTokenizerFast, Qwen3Config

from engine.decoding.batching import Batcher, Row
from engine.decoding.chat_model import ChatModel
from engine.decoding.rules import paper
from engine.hardware import Hardware, detect_hardware
from engine.runtimes.loading import load
from tests.engine.reference import TOKENS, reference

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")

WORDS = [f"w{number}" for number in range(200)]
SHAPE = {"vocab_size": len(WORDS), "hidden_size": 128, "intermediate_size": 256, "num_hidden_layers": 2}
HEADS = {"num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 32}


def saved(config, folder):
    torch.manual_seed(0)
    words = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, unk_token="w1"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    template = "{% for message in messages %}w3 {{ message.content }} {% endfor %}"
    PreTrainedTokenizerFast(tokenizer_object=words, eos_token="w0", chat_template=template).save_pretrained(folder)
    model = AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(folder)
    return model


def rows(count, longest):
    random = Random(0)
    return [Row(random.choices(range(len(WORDS)), k=random.randint(5, longest)), 3) for _ in range(count)]


@torch.no_grad()
def assert_all_close(runtime, original, waiting, tolerance):
    model = Batcher(runtime)
    with ThreadPoolExecutor(8) as chats:
        for row, logits in zip(waiting, chats.map(lambda row: model.logits(*row), waiting), strict=True):
            np.testing.assert_allclose(logits, original(torch.tensor([row.tokens])).logits[0, -3:], atol=tolerance)


def test_the_gpu_is_found():
    assert detect_hardware().device == "cuda"


@pytest.mark.parametrize(("family", "window"), [(Qwen3Config, None), (MistralConfig, 4)])
def test_chats_at_once_get_the_words_of_the_reference(family, window, tmp_path, caplog):
    original = saved(family(**SHAPE, **HEADS, sliding_window=window, initializer_range=0.3), tmp_path)
    chat, random = ChatModel(str(tmp_path), Hardware("cuda", "float32")), Random(0)
    talks = [[" ".join(random.choices(WORDS[4:], k=random.randint(1, 90))) for _ in range(3)] for _ in range(24)]

    with ThreadPoolExecutor(8) as chats:
        written = list(chats.map(lambda turns: chat.write(turns, turns[-1:], paper, turns, TOKENS).text, talks))

    right = [reference(original, chat.prompt(turns), chat.prompt(turns[-1:]), chat.stop_tokens) for turns in talks]
    assert written == [chat.decode(tokens) for tokens in right]
    assert "without CUDA graphs" not in caplog.text


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_half_precision_keeps_the_logits(dtype, tmp_path):
    original = saved(Qwen3Config(**SHAPE, **HEADS), tmp_path)
    assert_all_close(load(str(tmp_path), Hardware("cuda", dtype)).replicas[0], original, rows(40, 900), 0.03)


def test_running_out_of_memory_loses_no_request(tmp_path, caplog):
    original = saved(Qwen3Config(**SHAPE | {"intermediate_size": 65_536}, **HEADS), tmp_path)
    runtime = load(str(tmp_path), Hardware("cuda", "float32")).replicas[0]
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 300 * 2**20
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        assert_all_close(runtime, original, rows(8, 900), 1e-3)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert "Out of memory" in caplog.text
    assert "without CUDA graphs" not in caplog.text
