"""Compressed files and archives, read as streams that refuse to grow without bound."""

import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import IO, Any, BinaryIO, cast

from xopen import xopen

from kb.importers.inputs import COMPRESSED, HEAD_BYTES, BadFile, Input

ARCHIVES = ("zip", "tar")
MAX_RATIO = 200  # real dumps shrink 10 to 40 times
ALWAYS_ALLOWED_BYTES = 16 << 20


def _check_ratio(expanded_bytes: int, packed_bytes: int) -> None:
    if expanded_bytes > max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * packed_bytes):
        raise BadFile(f"it expands more than {MAX_RATIO} times, as a compression bomb does; if it is sound, unpack it")


@dataclass
class Budget:
    """How far one file on disk has expanded, over all that is packed in it."""

    consumed: Callable[[], int]
    produced: int = 0

    def spend(self, size: int) -> None:
        self.produced += size
        _check_ratio(self.produced, self.consumed())


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], budget: Budget | None) -> None:
        self._stream, self._budget = stream, budget

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read(len(buffer))
        except BadFile:
            raise
        except Exception as error:  # each decompressor has errors of its own
            raise OSError(f"it is damaged or cut short ({error})") from None
        if self._budget:
            self._budget.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def expanded(file: Input, budget: Budget) -> Iterator[Input]:
    with ExitStack() as stack:
        stream: IO[bytes] = file.stream
        ending = PurePath(file.name).suffix.lower().replace(".tgz", ".gz")
        if is_compressed := ending in COMPRESSED:
            stream = io.BufferedReader(_Metered(stream, None), HEAD_BYTES)
            _try_beginning(stream.peek(HEAD_BYTES), ending)
            stream = stack.enter_context(xopen(stream, "rb", threads=0, format=ending[1:]))
        yield replace(file, stream=io.BufferedReader(_Metered(stream, budget if is_compressed else None), HEAD_BYTES))


def _try_beginning(packed: bytes, ending: str) -> None:
    """Unpacking alone shows a bomb in a moment, where parsing as much would take a minute."""
    with suppress(OSError), xopen(io.BytesIO(packed), "rb", threads=0, format=ending[1:]) as stream:
        metered = _Metered(stream, Budget(lambda: len(packed)))
        while metered.read(HEAD_BYTES):
            pass


def open_zip(stream: BinaryIO) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(stream)
    parts = archive.infolist()
    _check_ratio(sum(part.file_size for part in parts), sum(part.compress_size for part in parts))
    return archive


def members(archive: Input, budget: Budget) -> Iterator[Input]:
    for name, stream in _zip_members(archive) if archive.extension == "zip" else _tar_members(archive, budget):
        place = PurePath(archive.place, name).as_posix()
        yield Input(f"{archive.name}/{name}", cast(BinaryIO, stream), place, archive.options)


def _zip_members(file: Input) -> Iterator[tuple[str, IO[bytes]]]:
    with open_zip(file.stream) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                try:
                    stream = archive.open(member)
                except RuntimeError as error:  # a password, or a method that Python lacks
                    raise BadFile(f"{member.filename} can't be unpacked ({error})") from None
                yield member.filename, stream


def _tar_members(file: Input, budget: Budget) -> Iterator[tuple[str, IO[bytes]]]:
    with expanded(file, budget) as plain, tarfile.open(fileobj=plain.stream, mode="r|") as archive:
        for member in archive:
            if member.isfile() and (stream := archive.extractfile(member)):
                yield member.name, stream
