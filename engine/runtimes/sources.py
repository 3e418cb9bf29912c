"""A chat model as transformers loads it, and whether the fast paths can take it."""

from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedModel

from engine.runtimes.packed import Packed, rewinds
from engine.runtimes.pretrained import loading
from kb.errors import UserError

MAX_DIVERGENCE = 0.15  # nats a token
_SAMPLE = ("What is the capital of France?", "The capital of France is Paris, which lies on the river Seine.")


class Unsuited(Exception):
    """Its text completes "… because"."""


def load_chat_model(name: str, **options: Any) -> tuple[Any, Any]:
    """Its tokenizer, and itself."""
    with loading(name):
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForCausalLM.from_pretrained(name, **options)
    if not tokenizer.chat_template:
        raise UserError(f"{name} is not a chat model: it has no chat template. Set TWINSAY_MODEL to one that is.")
    return tokenizer, model


def sample_tokens(tokenizer: Any) -> list[int]:
    messages = [{"role": role, "content": text} for role, text in zip(("user", "assistant"), _SAMPLE, strict=True)]
    tokens: list[int] = tokenizer.apply_chat_template(messages, return_dict=False)
    return tokens[-200:]


@torch.no_grad()
def pack(model: PreTrainedModel, sample: list[int]) -> Packed:
    """Raises `Unsuited`, and leaves the model as it was, unless packing keeps its output."""
    if not rewinds(model):
        raise Unsuited("it has sliding-window or recurrent layers")
    tokens, attention = torch.tensor(sample, device=model.device), model.config._attn_implementation
    expected = model(tokens[None]).logits[0].float()
    try:
        packed = Packed(model)
        logits, states = packed.alone(tokens)
        if not states:
            raise TypeError("Its attention can't be replaced.")
        require_close(logits, expected, "")
    except (Unsuited, TypeError, ValueError, RuntimeError) as error:
        model.set_attn_implementation(attention)
        raise Unsuited("its attention is of an unusual kind") from error
    return packed


def require_close(logits: Tensor, expected: Tensor, reason: str) -> None:
    found, wanted = logits.log_softmax(-1), expected.log_softmax(-1)
    if not torch.nn.functional.kl_div(found, wanted, reduction="batchmean", log_target=True) < MAX_DIVERGENCE:
        raise Unsuited(reason)
