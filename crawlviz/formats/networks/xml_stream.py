"""Streaming XML through expat, for GraphML and GEXF.

No tree is built and namespaces are ignored. A DTD is never fetched, and one written into the file is
refused, so no entity can expand. Elements nest at most `limits.MAX_DEPTH` deep.
"""

import codecs
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Protocol
from xml.parsers import expat

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import BYTE_ORDER_MARK, Document, Encoding, find_encoding
from crawlviz.formats.network import Malformed
from crawlviz.formats.reading import excerpt

CHUNK_BYTES = 1 << 20
MAX_TAG_BYTES = 10_000_000  # Expat scans an unfinished tag again for each chunk.

Attributes = Mapping[str, str]

_PROLOGUE = r"(?:\s|<\?.*?\?>|<!--.*?-->)*+"
_ROOT = re.compile(_PROLOGUE + r"<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?(\w+)(?:[\s>/\[]|\Z)", re.DOTALL)
_EXTERNAL_DTD = re.compile(_PROLOGUE + r"(<!DOCTYPE[^\[<>]*>)", re.DOTALL)
_DECLARED_ENCODING = re.compile(r"""<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)""")
_UNDIRECTED = re.compile(r"""<graph [^>]*(edgedefault|defaultedgetype)=["']undirected""")


class Handler(Protocol):
    """`path` holds the names of the open elements, without prefixes, the current one last."""

    def start(self, path: list[str], attributes: Attributes) -> None: ...
    def text(self, path: list[str], text: str) -> None: ...
    def end(self, path: list[str]) -> None: ...


def root_name(document: Document) -> str | None:
    root = _ROOT.match(document.head)
    return root[1].lower() if root else None


def required(attributes: Attributes, name: str, element: str) -> str:
    value = attributes.get(name, "")
    if not value.strip():
        raise Malformed(f"<{element}> has no {name}")
    return value


def choice(typed: str, meanings: Mapping[str, bool]) -> bool:
    try:
        return meanings[typed.strip().lower()]
    except KeyError:
        raise Malformed(f"the direction {excerpt(typed)} is not one of {', '.join(meanings)}") from None


def stream(document: Document, format_name: str, handler: Handler) -> Encoding:
    """Show each element to the handler, and return the encoding that was used."""
    _check_edge_count(document)
    path: list[str] = []

    def start(name: str, attributes: Attributes) -> None:
        path.append(name.rpartition(":")[2])
        if len(path) > limits.MAX_DEPTH:
            raise limits.too_deep()
        handler.start(path, attributes)

    def end(_name: str) -> None:
        handler.end(path)
        path.pop()

    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda text: handler.text(path, text)
    parser.StartDoctypeDeclHandler = _refuse_dtd

    encoding = _encoding(document)
    chunks = _chunks(document.data, encoding)
    opening, skipped_lines = _tidy_opening(next(chunks, ""))
    try:
        fed_bytes = len(opening.encode())
        parser.Parse(opening, False)
        for chunk in map(str.encode, chunks):
            parser.Parse(chunk, False)
            fed_bytes += len(chunk)
            if parser.CurrentByteIndex >= 0 and fed_bytes - parser.CurrentByteIndex > MAX_TAG_BYTES:
                raise Malformed(f"a tag is longer than the limit of {MAX_TAG_BYTES / 1e6:g} MB")
        parser.Parse(b"", True)
    except Malformed as cause:
        raise cause.at(format_name, skipped_lines + parser.CurrentLineNumber) from None
    except expat.ExpatError as error:
        raise _explain(error).at(format_name, skipped_lines + error.lineno) from None
    return encoding


def _check_edge_count(document: Document) -> None:
    """Counting tags takes a moment, where parsing too many would take long."""
    data = document.data
    # A single edge may still say that it is directed.
    all_undirected = _UNDIRECTED.search(document.head) and data.count(b"directed") == data.count(
        b"undirected"
    )
    limits.check_link_count(data.count(b"<edge ") * (2 if all_undirected else 1))


def _encoding(document: Document) -> Encoding:
    """The declaration beats a guess, but not the evidence: editors re-save a file without changing it."""
    declared = _DECLARED_ENCODING.match(document.head)
    if declared and document.encoding.guessed and document.data.startswith(b"<?xml"):
        with suppress(InputError):
            encoding = find_encoding(document.data, declared[1])
            if "<?xml".encode(encoding.codec) == b"<?xml":
                return encoding
    return document.encoding


def _chunks(data: bytes, encoding: Encoding) -> Iterator[str]:
    """Decoded here because expat knows neither GBK nor Big5."""
    pieces = (data[start : start + CHUNK_BYTES] for start in range(0, len(data), CHUNK_BYTES))
    return codecs.iterdecode(pieces, encoding.codec)


def _tidy_opening(text: str) -> tuple[str, int]:
    """Drop the blank lines of a paste, and count them. Blank out the name of an external DTD.

    While an unread DTD is named, expat silently drops unknown entities from attributes.
    """
    opening = text.lstrip(BYTE_ORDER_MARK).lstrip()
    skipped_lines = text.count("\n", 0, len(text) - len(opening))
    if dtd := _EXTERNAL_DTD.match(opening):
        opening = opening[: dtd.start(1)] + re.sub(r"\S", " ", dtd[1]) + opening[dtd.end(1) :]
    return opening, skipped_lines


def _refuse_dtd(*_declaration: object) -> None:
    raise Malformed("its DOCTYPE may declare entities, which can expand without limit. Remove the DOCTYPE")


def _explain(error: expat.ExpatError) -> Malformed:
    cause = expat.ErrorString(error.code)
    if cause in (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN):
        return Malformed("the file is cut off")
    if cause == expat.errors.XML_ERROR_INVALID_TOKEN:
        return Malformed(f"XML doesn't allow the character at column {error.offset + 1} (write & as &amp;)")
    return Malformed(cause)
