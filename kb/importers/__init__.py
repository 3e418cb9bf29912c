"""Turns a file into records. Its name says its format, before any ending for compression."""

from collections.abc import Iterator
from pathlib import Path

from xopen import xopen

from kb.errors import UserError
from kb.importers import kdconv, rdf
from kb.records import Record
from kb.sources import Progress

COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}


def read_file(path: Path, progress: Progress) -> Iterator[Record]:
    plain = path.with_suffix("") if path.suffix.lower() in COMPRESSED else path
    extension = plain.suffix.lower().removeprefix(".")
    try:
        with path.open("rb") as raw, xopen(raw, "rb", threads=0) as stream:
            if extension == "json":
                records = kdconv.read(stream)
            elif extension in rdf.FORMATS:
                records = rdf.read(stream, extension)
            else:
                raise ValueError(f"its name must end in one of: {', '.join(['json', *rdf.FORMATS])}")
            size = path.stat().st_size
            for count, record in enumerate(records):
                if count % 10_000 == 0:
                    progress(f"Reading {path.name}", raw.tell(), size)
                yield record
    except (OSError, EOFError, SyntaxError, ValueError) as error:
        raise UserError(f"Can't read {path}: {error}. Nothing was changed.") from None
