"""Parses RDF with pyoxigraph, and keeps from it the input that would crash the process."""

import io
import re
from collections.abc import Iterator
from typing import IO, BinaryIO, cast

from pyoxigraph import Quad, RdfFormat, parse

from kb.importers.inputs import MAX_DEPTH, TOO_DEEP, BadFile, Input

FORMATS = {
    "nt": RdfFormat.N_TRIPLES,
    "nq": RdfFormat.N_QUADS,
    "ttl": RdfFormat.TURTLE,
    "trig": RdfFormat.TRIG,
    "n3": RdfFormat.N3,
    "rdf": RdfFormat.RDF_XML,
    "owl": RdfFormat.RDF_XML,
    "jsonld": RdfFormat.JSON_LD,
}

_CHUNK_BYTES = 8192
_MAX_OPEN_TRIPLE_TERMS = 500  # the parser frees them by recursion
_JSON_TOKEN = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')
_MULTIPLYING_ENTITY = re.compile(rb"<!ENTITY[^>&]*&\w[^>&]*&\w")


class _Watched:
    """Hands over XML by the line, since its parser does not say where an error is."""

    def __init__(self, stream: BinaryIO, is_xml: bool) -> None:
        self._read = stream.readline if is_xml else stream.read
        self._open_terms = 0
        self.line = 1
        self._ends = 0

    def read(self, size: int) -> bytes:
        data = self._read(min(size, _CHUNK_BYTES))
        self.line += self._ends
        self._ends = data.count(b"\n")
        if b"(" in data or b")" in data:
            self._open_terms += data.count(b"<<(") - data.count(b")>>")
        if self._open_terms > _MAX_OPEN_TRIPLE_TERMS:
            raise BadFile(TOO_DEEP, self.line)
        return data


def _shallow_json(stream: BinaryIO) -> BinaryIO:
    """The parser holds a whole JSON-LD document too, and descends it by recursion."""
    document, depth = stream.read(), 0
    for token in _JSON_TOKEN.finditer(document):
        depth += (token[0] in b"[{") - (token[0] in b"]}")
        if depth > MAX_DEPTH:
            raise BadFile(TOO_DEEP, document.count(b"\n", 0, token.start()) + 1)
    return io.BytesIO(document)


def quads(file: Input, *, base: str = "file:///", lenient: bool = False) -> Iterator[Quad]:
    head = file.head()
    if head.startswith(b"\xef\xbb\xbf"):
        head = head[len(file.stream.read(3)) :]
    syntax = FORMATS[file.extension]
    if file.extension == "owl" and not re.match(rb"\s*<(?:[?!]|[\w:]+\s)", head):
        syntax = RdfFormat.TURTLE
    is_xml = syntax == RdfFormat.RDF_XML
    if is_xml and _MULTIPLYING_ENTITY.search(head):
        raise BadFile("its XML entities multiply one another, as a bomb's do")
    stream = _Watched(_shallow_json(file.stream) if syntax == RdfFormat.JSON_LD else file.stream, is_xml)
    try:
        yield from parse(cast(IO[bytes], stream), syntax, base_iri=base, lenient=lenient)
    except MemoryError:
        raise BadFile("a single value is larger than 16 MB", stream.line) from None
    except SyntaxError as error:
        if "remote context" in error.msg:
            raise BadFile(
                "its @context is on the web, and is not fetched; named .json, it is read as records"
            ) from None
        raise BadFile(error.msg, stream.line if is_xml else None) from None
