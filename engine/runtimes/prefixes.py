"""Which slot of the key-value pool holds which token. Sequences share the slots of a common start."""

import numpy as np

_ROOT = -1


class Prefixes:
    """A trie with a slot for each node. When all are taken, the least recently used ends are given up."""

    def __init__(self, slots: int) -> None:
        self._children: dict[tuple[int, int], int] = {}  # (parent's slot, token) → slot
        self._keys: dict[int, tuple[int, int]] = {}
        self._used = np.zeros(slots, np.int64)
        self._clock = 0

    def find(self, tokens: list[int]) -> list[int]:
        """The slots of the longest start of these tokens that is held."""
        path: list[int] = []
        for token in tokens:
            if (slot := self._children.get((path[-1] if path else _ROOT, token))) is None:
                break
            path.append(slot)
        return path

    def extend(self, path: list[int], tokens: list[int]) -> list[int]:
        """`path`, as found for these tokens, with new slots for the rest of them."""
        self._touch(path)
        path, missing = path.copy(), tokens[len(path) :]
        oldest = np.argpartition(self._used, len(missing) - 1)[: len(missing)].tolist() if missing else []
        for slot in self._keys.keys() & oldest:
            del self._children[self._keys[slot]]
        for token, slot in zip(missing, oldest, strict=True):
            self._keys[slot] = (path[-1] if path else _ROOT, token)
            self._children[self._keys[slot]] = slot
            path.append(slot)
        self._touch(path)
        return path

    def _touch(self, path: list[int]) -> None:
        """A node counts as older than its parent, so that it is always given up first."""
        self._clock += len(path)
        self._used[path] = self._clock - np.arange(len(path))
