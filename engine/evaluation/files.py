"""Reads the operator's data files, and names what is wrong with one."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from xopen import xopen

from kb.errors import UserError


def files_in(paths: Sequence[Path], pattern: str) -> list[Path]:
    return [file for path in paths for file in (sorted(path.glob(pattern)) if path.is_dir() else [path])]


def read_text(path: Path) -> str:
    """It may be compressed."""
    try:
        with xopen(path, "rt", encoding="utf-8-sig", threads=0) as stream:
            return stream.read()
    except (OSError, UnicodeError, EOFError, zlib.error) as error:
        raise UserError(f"Can't read {path} as UTF-8 text: {error}.") from None


def read_json[T](path: Path, shape: type[T], name: str) -> T:
    return _parse(read_text(path), TypeAdapter(shape), f"{path} does not hold {name}")


def read_lines[T](path: Path, shape: type[T]) -> Iterator[tuple[int, T]]:
    """JSON lines, with their numbers."""
    adapter = TypeAdapter(shape)
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if line.strip():
            yield number, _parse(line, adapter, f"{path}, line {number}")


def _parse[T](text: str, adapter: TypeAdapter[T], place: str) -> T:
    try:
        return adapter.validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(": ".join(map(str, [place, *problem["loc"], problem["msg"]]))) from None
