"""What every importer is given."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import BinaryIO, cast

from kb.records import IRI_SCHEMES, Remark

COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}
HEAD_BYTES = 1 << 18
MAX_DEPTH = 50
MAX_LINE_CHARS = 64 << 20
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
_UNDECODED = re.compile("[\udc80-\udcff]")


class BadFile(Exception):
    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)


@dataclass(frozen=True)
class Options:
    encoding: str | None = None
    name_column: str | None = None


@dataclass
class Input:
    name: str
    stream: BinaryIO
    place: str  # where it lies in a source of several files; otherwise empty
    options: Options
    section: str = ""  # the sheet or list that is being read
    guessed_encoding: str = ""

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.place)

    @property
    def path(self) -> PurePath:
        """Without any ending for compression."""
        path = PurePath(self.name)
        return path.with_suffix("") if path.suffix.lower() in COMPRESSED else path

    @property
    def extension(self) -> str:
        return self.path.suffix.lower().removeprefix(".").replace("tgz", "tar")

    def remark(self, text: str) -> Remark:
        return Remark(": ".join(filter(None, (self.place, self.section, text))))

    def head(self) -> bytes:
        return cast(io.BufferedReader, self.stream).peek(HEAD_BYTES)

    def encoding(self) -> str:
        import chardet

        telling = b"".join(line for line in self.head().splitlines(keepends=True) if not line.isascii())
        found = chardet.detect(telling or self.head(), include_encodings=_ENCODINGS, no_match_encoding="utf-8")
        return self.options.encoding or (found["encoding"] or "utf-8").replace("ascii", "utf-8")

    def lines(self) -> Iterator[str]:
        """With their ends, all made "\\n"."""
        encoding = self.encoding()
        if not (self.options.encoding or encoding.lower().startswith("utf")):
            self.guessed_encoding = encoding
        text = io.TextIOWrapper(self.stream, encoding, errors="surrogateescape")
        number = 0
        try:
            while line := text.readline(MAX_LINE_CHARS):
                number += 1
                if len(line) == MAX_LINE_CHARS:
                    raise BadFile(f"longer than {MAX_LINE_CHARS >> 20} million characters", number)
                if not line.isascii() and _UNDECODED.search(line):
                    raise BadFile(f"not {encoding} text; name the file's encoding with --encoding", number)
                yield line.removeprefix("\ufeff")
        except OSError as error:
            raise BadFile(str(error), number + 1) from None


class Keys:
    """Keys for things that have no IRI. They differ between namesakes and between files, but not between imports."""

    def __init__(self, place: str) -> None:
        self._prefix = f"{place}#" if place else ""
        self._given: dict[int, int] = {}
        self._namesakes: Counter[int] = Counter()

    def of(self, name: str, content: object) -> str:
        """The same name with the same content is the same thing."""
        if name.startswith(IRI_SCHEMES):
            return name
        identity = hash((name, repr(content)))
        if identity not in self._given:
            self._namesakes[hash(name)] += 1
            self._given[identity] = self._namesakes[hash(name)]
        ordinal = self._given[identity]
        return self._prefix + (name if ordinal == 1 else f"{name}~{ordinal}")
