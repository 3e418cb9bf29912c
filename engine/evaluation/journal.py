"""Keeps each result as soon as it is made, so that an interrupted evaluation goes on where it stopped."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from kb.errors import UserError

_START = b'{"key": "'


class Journal[R: BaseModel]:
    """JSON lines. A result is reused only under the same `scope`, which stands for the knowledge and the program."""

    def __init__(self, path: Path, shape: type[R], scope: str) -> None:
        self._path = path
        self._scope = scope
        self._kept: dict[str, R | None] = {}
        try:
            path.touch(mode=0o600)
            content = path.read_bytes()
        except OSError as error:
            raise UserError(f"Can't keep results in {path}: {error.strerror}.") from None
        if not _START.startswith(content[: len(_START)]):
            raise UserError(f"{path} holds something else than an evaluation's results. Name a new file.")
        self._gap = "\n" * (content[-1:] not in (b"", b"\n"))
        for line in content.splitlines():
            with suppress(ValueError, KeyError):  # a line that the interruption cut short
                entry = json.loads(line)
                self._kept[entry["key"]] = entry["result"] and shape.model_validate(entry["result"])

    def result(self, labels: dict[str, Any], given: str, make: Callable[[], R | None]) -> R | None:
        """`labels` are written beside it. Of `given`, the rest of what it depends on, only a hash is."""
        key = digest(self._scope, labels, given)
        if key not in self._kept:
            made = self._kept[key] = make()
            entry = {"key": key, **labels, "result": made and made.model_dump(mode="json", exclude_defaults=True)}
            with self._path.open("a", encoding="utf-8") as stream:
                stream.write(f"{self._gap}{json.dumps(entry, ensure_ascii=False)}\n")
            self._gap = ""
        return self._kept[key]


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:20]
