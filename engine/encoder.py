"""Sentence embeddings, which match a question to a property or a passage across languages."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from tokenizers import Tokenizer
from tqdm import tqdm
from xxhash import xxh3_128_digest

from engine.runtimes.converted import converted
from engine.runtimes.onnx_model import GRAPH, session
from engine.runtimes.pretrained import loading

Vectors = NDArray[np.float32]

ENCODER = "ibm-granite/granite-embedding-107m-multilingual"
MAX_TOKENS = 128
BATCH = 16


class Encoder:
    def __init__(self) -> None:
        self._folder = converted("encoder", ENCODER)
        with loading(str(self._folder)):
            self._tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
            self._session = session(self._folder / GRAPH)
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.enable_padding(pad_id=self._tokenizer.token_to_id("<pad>"))

    def encode(self, texts: Sequence[str]) -> Vectors:
        """[texts, width], each of length 1."""
        vectors = np.empty((len(texts), self._session.get_outputs()[0].shape[1]), np.float32)
        by_length = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        for start in tqdm(range(0, len(texts), BATCH), desc="Learning the knowledge", delay=1, leave=False):
            batch = by_length[start : start + BATCH]
            encoded = self._tokenizer.encode_batch([texts[index] for index in batch])
            inputs = {"input_ids": [e.ids for e in encoded], "attention_mask": [e.attention_mask for e in encoded]}
            (vectors[batch],) = self._session.run(None, {name: np.array(rows) for name, rows in inputs.items()})
        return vectors

    def encode_cached(self, texts: Sequence[str]) -> Vectors:
        """For texts that every start needs again. What users write never goes here."""
        keys = [xxh3_128_digest(f"{self._folder.name}\0{text}".encode()) for text in texts]
        with closing(sqlite3.connect(user_cache_path("twinsay", ensure_exists=True) / "vectors.db")) as cache, cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vector (key BLOB PRIMARY KEY, value BLOB)")
            rows = (cache.execute("SELECT * FROM vector WHERE key = ?", [key]).fetchone() for key in keys)
            known = dict(filter(None, rows))
            missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
            new = dict(zip(missing, map(np.ndarray.tobytes, self.encode(list(missing.values()))), strict=True))
            cache.executemany("INSERT OR IGNORE INTO vector VALUES (?, ?)", new.items())
        known |= new
        return np.stack([np.frombuffer(known[key], np.float32) for key in keys])
