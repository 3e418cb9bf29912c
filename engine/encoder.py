"""Sentence embeddings, which match a question to a property or a passage across languages."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from platformdirs import user_cache_path
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer
from xxhash import xxh3_128_digest

from engine.hardware import Hardware
from engine.pretrained import loading

Vectors = NDArray[np.float32]

ENCODER = "ibm-granite/granite-embedding-107m-multilingual"
MAX_TOKENS = 128
BATCH = 64


class Encoder:
    def __init__(self, hardware: Hardware) -> None:
        with loading(ENCODER):
            self._tokenizer: Any = AutoTokenizer.from_pretrained(ENCODER)
            self._model: Any = AutoModel.from_pretrained(ENCODER, dtype=hardware.dtype).to(hardware.device)

    @torch.inference_mode()
    def encode(self, texts: Sequence[str]) -> Vectors:
        """[texts, width], each of length 1."""
        vectors = np.empty((len(texts), self._model.config.hidden_size), np.float32)
        by_length = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        for start in tqdm(range(0, len(texts), BATCH), desc="Learning property names", delay=1, leave=False):
            batch = by_length[start : start + BATCH]
            tokens = self._tokenizer(
                [texts[i] for i in batch], padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
            )
            states = self._model(**tokens.to(self._model.device)).last_hidden_state
            vectors[batch] = torch.nn.functional.normalize(states[:, 0].float()).cpu().numpy()
        return vectors

    def encode_cached(self, texts: Sequence[str]) -> Vectors:
        """For texts that every start needs again. What users write never goes here."""
        keys = [xxh3_128_digest(f"{ENCODER}\0{text}".encode()) for text in texts]
        with closing(sqlite3.connect(user_cache_path("twinsay", ensure_exists=True) / "vectors.db")) as cache, cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vector (key BLOB PRIMARY KEY, value BLOB)")
            rows = (cache.execute("SELECT * FROM vector WHERE key = ?", [key]).fetchone() for key in keys)
            known = dict(filter(None, rows))
            missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
            new = dict(zip(missing, map(np.ndarray.tobytes, self.encode(list(missing.values()))), strict=True))
            cache.executemany("INSERT OR IGNORE INTO vector VALUES (?, ?)", new.items())
        known |= new
        return np.stack([np.frombuffer(known[key], np.float32) for key in keys])
