"""Turns files into records. A file's name says its format, before any ending for compression."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from tarfile import TarError
from zipfile import BadZipFile

from kb.errors import UserError
from kb.importers import delimited, documents, notes, rdf, rdf_syntax, workbook, xlore
from kb.importers.inputs import BadFile, Input, Options
from kb.importers.unpacking import ARCHIVES, Budget, expanded, members
from kb.records import Record, Skipped
from kb.sources import Progress


def _read_text(file: Input) -> Iterator[Record]:
    return delimited.read(file) if delimited.is_tab_separated(file) else notes.read_plain(file)


_READERS: dict[str, Callable[[Input], Iterator[Record]]] = {
    **dict.fromkeys(["csv", "tsv", "tab"], delimited.read),
    **dict.fromkeys(["xlsx", "xlsm"], workbook.read),
    **dict.fromkeys(["json", "jsonl", "ndjson"], documents.read),
    **dict.fromkeys(["md", "markdown"], notes.read_markdown),
    "txt": _read_text,
    **dict.fromkeys(rdf_syntax.FORMATS, rdf.read),
}


def group_sources(paths: Sequence[Path], name: str | None = None) -> dict[str, list[Path]]:
    """Each path is a source, unless `name` joins them. XLore's parts need each other, so are always one."""
    groups: dict[str, dict[Path, None]] = {}
    for path in paths:
        if not path.exists():
            raise UserError(f"There is no file or folder {path}.")
        path = path.resolve()
        if path.is_file() and xlore.is_part(path.name):
            own_name = path.with_name("xlore.*.ttl")
            parts = sorted(other for other in path.parent.iterdir() if xlore.is_part(other.name))
        else:
            own_name, parts = path, [path]
        groups.setdefault(name or str(own_name), {}).update(dict.fromkeys(parts))
    return {source: list(parts) for source, parts in groups.items()}


def read_file(path: Path, progress: Progress) -> Iterator[Record]:
    return read_paths([path], progress, Options())


def read_paths(paths: Sequence[Path], progress: Progress, options: Options) -> Iterator[Record]:
    """The files and folders of one source."""
    files = [file for path in paths for file in _files(path)]
    alone = len(paths) == 1 and paths[0].is_file()
    total, done = sum(path.stat().st_size for path, _ in files), 0
    places: set[str] = set()
    for path, place in files:
        place = str(path) if place in places else place
        places.add(place)
        try:
            raw = path.open("rb")
        except OSError as error:
            raise _refusal(str(path), error) from None
        with raw:
            file = Input(str(path), raw, "" if alone else place, options)
            for count, record in enumerate(_read(file, Budget(raw.tell))):
                if count % 10_000 == 0:
                    progress("Reading", done + raw.tell(), total)
                yield record
        done += path.stat().st_size


def _files(path: Path) -> list[tuple[Path, str]]:
    """Each with its place in the source."""
    if not path.is_dir():
        return [(path, path.name)]
    places = ((file, file.relative_to(path).as_posix()) for file in sorted(path.rglob("*")))
    return [(file, place) for file, place in places if not _is_hidden(place) and file.is_file()]


def _is_hidden(place: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(place).parts)


def _read(file: Input, budget: Budget, *, in_archive: bool = False) -> Iterator[Record]:
    try:
        if file.extension in _READERS:
            with expanded(file, budget) as plain:
                yield from _read_plain(plain)
        elif file.extension in ARCHIVES and not in_archive:
            for member in members(file, budget):
                if not _is_hidden(member.place):
                    yield from _read(member, budget, in_archive=True)
        elif file.place:
            yield Skipped(f"files of a kind that Twinsay does not read (.{file.extension})")
        else:
            raise BadFile(f"its name must end in one of {', '.join([*_READERS, *ARCHIVES])}")
    except (OSError, BadFile, UnicodeError, BadZipFile, TarError) as error:
        raise _refusal(file.name, error) from None


def _read_plain(file: Input) -> Iterator[Record]:
    if not file.head():
        yield Skipped("empty files")
        return
    yield from (xlore.read if xlore.is_part(file.path.name) else _READERS[file.extension])(file)
    if file.guessed_encoding:
        file.section = ""
        yield file.remark(f"read as {file.guessed_encoding}; if its text looks wrong, give --encoding")


def _refusal(name: str, error: Exception) -> UserError:
    cause = getattr(error, "strerror", None) or str(error)
    return UserError(f"Can't read {name}: {' '.join(cause.split()).rstrip('.')}. Nothing of it was imported.")
