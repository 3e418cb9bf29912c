"""One thread owns a runtime. Every chat runs the token loop on its own thread, and their steps meet here."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, Protocol

from engine.decoding.rules import Logits


class Row(NamedTuple):
    tokens: list[int]
    last: int  # so many of its last tokens need logits


class Runtime(Protocol):
    @property
    def rewinds(self) -> bool:
        """Whether taking tokens back is cheap."""

    def step(self, waiting: Sequence[Row]) -> list[Logits]:
        """One forward pass. It serves as many of the first rows as it can, which may be none yet."""


class Batcher:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._waiting: list[tuple[Row, Future[Logits]]] = []  # others append; only the runtime's thread removes
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="model")
        self.rewinds = runtime.rewinds

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    def logits(self, tokens: list[int], last: int = 1) -> Logits:
        result: Future[Logits] = Future()
        self._waiting.append((Row(tokens, last), result))
        self._thread.submit(self._serve)
        return result.result()

    def _serve(self) -> None:
        alone = False
        while batch := self._waiting[: 1 if alone else None]:
            try:
                served = self._runtime.step([row for row, _ in batch])
            except Exception as error:
                # Any of the rows may be at fault, so they go one by one.
                if len(batch) == 1:
                    self._waiting.pop(0)[1].set_exception(error)
                alone = True
                continue
            for logits in served:
                self._waiting.pop(0)[1].set_result(logits)
