"""llama-server, and transformers' guided `generate`."""

import socket
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from time import perf_counter, sleep
from typing import Any

import httpx
import torch
from transformers import DynamicCache

from engine.runtimes.onnx_model import threads
from engine.runtimes.stepwise import shared_length

GUIDANCE = 1.5


def timed(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


class Llama:
    def __init__(self, client: httpx.Client) -> None:
        self._client = client

    def complete(self, prompt: list[int], tokens: int, exactly: bool = False) -> dict[str, Any]:
        request = {"prompt": prompt, "n_predict": tokens, "ignore_eos": exactly, "cache_prompt": True}
        greedy = {"temperature": 0, "samplers": ["top_k"], "top_k": 1}
        return dict(self._client.post("/completion", json=request | greedy).raise_for_status().json())


@contextmanager
def llama_server(program: Path, gguf: Path, slots: int) -> Iterator[Llama]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {"--model": gguf, "--port": port, "--threads": threads(), "--parallel": slots, "--ctx-size": 2048 * slots}
    command = [str(word) for word in (program, "--host", "127.0.0.1", *sum(options.items(), ()))]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as client,
    ):
        try:
            while not _is_up(client):
                if server.poll() is not None:
                    raise RuntimeError(f"This failed: {' '.join(command)}")
                sleep(0.1)
            yield Llama(client)
        finally:
            server.terminate()


def _is_up(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/health").is_success
    return False


class Guided:
    """What a prompt shares with the last one stays cached. `generate` can't do that for its negative prompt."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._last: list[int] = []
        self._cache = DynamicCache(config=model.config)

    @torch.inference_mode()
    def complete(self, prompt: list[int], negative: list[int], tokens: int) -> None:
        shared = shared_length(self._last, prompt[:-1])
        cache = deepcopy(self._cache) if shared else DynamicCache(config=self._model.config)
        if surplus := cache.get_seq_length() - shared:
            cache.crop(-surplus)
        self._model.generate(
            torch.tensor([prompt], device=self._model.device),
            negative_prompt_ids=torch.tensor([negative], device=self._model.device),
            guidance_scale=GUIDANCE,
            cache=cache,
            do_sample=False,
            min_new_tokens=tokens,
            max_new_tokens=tokens,
        )
        self._last, self._cache = prompt, cache
