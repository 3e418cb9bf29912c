"""Packs the new tokens of several sequences into one forward pass, over one pool of cached keys and values."""

import logging
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.decoding.batching import Row
from engine.decoding.rules import Logits
from engine.runtimes.prefixes import Prefixes

logger = logging.getLogger(__name__)

POOL_BYTES = 256 * 2**20
MIN_SLOTS = 4096  # above the longest prompt with its reply

Indices = NDArray[np.int64]


class Pass(NamedTuple):
    tokens: Indices  # [new]
    positions: Indices  # [new]
    context: Indices  # [cached]: the slots to read
    visible: NDArray[np.bool_]  # [new, cached + new]: what each token attends to
    wanted: Indices  # the tokens whose logits are returned
    slots: Indices  # [new]: where their keys and values are kept


class Limits(NamedTuple):
    tokens: int  # new ones in a pass
    pairs: int  # new tokens × all tokens, up to which a further sequence joins a pass


class Backend(Protocol):
    slots: int
    limits: Limits

    def run(self, work: Pass) -> Logits:
        """[wanted, vocabulary]. Raises MemoryError where the pass is too large."""


def slots_for(bytes_per_token: int) -> int:
    return max(MIN_SLOTS, POOL_BYTES // bytes_per_token)


class PooledRuntime:
    rewinds = True

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._limits = backend.limits
        self._prefixes = Prefixes(backend.slots)

    def step(self, waiting: Sequence[Row]) -> list[Logits]:
        work, counts = self._pack(waiting)
        try:
            logits = self._backend.run(work)
        except Exception as error:
            self._prefixes = Prefixes(self._backend.slots)  # it names slots that were never filled
            if not isinstance(error, MemoryError) or len(work.tokens) <= waiting[0].last:
                raise
            self._limits = self._limits._replace(tokens=len(work.tokens) // 2)
            logger.warning("Out of memory: a pass now takes at most %d tokens.", self._limits.tokens)
            return []
        return np.split(logits, np.cumsum(counts, dtype=int))[:-1]

    def _pack(self, waiting: Sequence[Row]) -> tuple[Pass, list[int]]:
        """The first rows that fit, and how many logits each gets. A row too long for one pass gets none yet."""
        new: dict[int, tuple[int, int]] = {}  # slot → token, position
        paths: list[list[int]] = []
        counts: list[int] = []
        involved: set[int] = set()
        for tokens, last in waiting:
            if len(tokens) > self._backend.slots:
                raise ValueError(f"A prompt of {len(tokens)} tokens is longer than the cache.")
            found = self._prefixes.find(tokens)
            start = min(len(found), len(tokens) - last)
            rows, columns = len(new) + len(tokens) - start, len(involved.union(found)) + len(tokens) - len(found)
            too_many = rows > self._limits.tokens
            if paths and (too_many or rows * columns > self._limits.pairs or columns > self._backend.slots):
                break
            partly = too_many and start < len(tokens) - last
            end = min(start + self._limits.tokens, len(tokens) - last) if partly else len(tokens)
            paths.append(path := self._prefixes.extend(found, tokens[:end]))
            involved.update(path)
            new |= {path[position]: (tokens[position], position) for position in range(start, end)}
            if partly:
                break
            counts.append(last)
        return _pass(new, paths, counts, sorted(involved - new.keys())), counts


def _pass(new: dict[int, tuple[int, int]], paths: list[list[int]], counts: list[int], context: list[int]) -> Pass:
    column_of = {slot: column for column, slot in enumerate([*context, *new])}
    visible = np.zeros((len(new), len(column_of)), bool)
    wanted: list[int] = []
    for path, count in zip(paths, counts or [1], strict=True):
        columns = np.array([column_of[slot] for slot in path])
        computed = np.flatnonzero(columns >= len(context))
        visible[np.ix_(columns[computed] - len(context), columns)] = computed[:, None] >= np.arange(len(path))
        wanted += (columns[-count:] - len(context)).tolist()
    tokens, positions = (np.array(values, np.int64) for values in zip(*new.values(), strict=True))
    return Pass(tokens, positions, np.array(context, np.int64), visible, np.array(wanted), np.array([*new]))
