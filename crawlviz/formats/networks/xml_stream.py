"""Streaming XML through lxml, for GraphML and GEXF.

No tree is built and namespaces are ignored. The parser is never shown a DTD, so nothing is fetched and no
entity can expand. Elements nest at most `limits.MAX_DEPTH` deep, and libxml2 limits a tag to 10 MB.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from lxml import etree

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import HEAD_CHARACTERS, Document
from crawlviz.formats.network import Malformed, Network
from crawlviz.formats.reading import Reading, ReadOptions

Attributes = Mapping[str, str]

_PROLOGUE = re.compile(r"(?s)(?:[\s\ufeff]|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[<>]*>)*+")
_ROOT = re.compile(_PROLOGUE.pattern + r"<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?(\w+)(?:[\s>/\[]|\Z)")
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)""")
_UNDIRECTED = re.compile(r"""<graph [^>]*(edgedefault|defaultedgetype)=["']undirected""")
# Where libxml2's own words would not help.
_CAUSES = {
    "ERR_ENTITYREF_SEMICOL_MISSING": "ampersand",
    "ERR_TAG_NOT_FINISHED": "cut_off",
    "ERR_RESOURCE_LIMIT": "long_tag",
}


class XmlReader:
    """lxml calls `start`, `data`, `end` and `close`. `path` holds the open elements' names, innermost last."""

    format_name: str

    def __init__(self, swap: bool) -> None:
        self.network = Network(swap)
        self.path: list[str] = []
        self.graphs = 0

    @classmethod
    def recognises(cls, document: Document) -> bool:
        root = _ROOT.match(document.head)
        return bool(root and root[1].lower() == cls.format_name.lower())

    @classmethod
    def read(cls, document: Document, options: ReadOptions) -> Reading:
        _check_edge_count(document)
        document, reader = _as_declared(document), cls(options.swap)
        _parse(document, reader, cls.format_name)
        if not reader.graphs:
            raise InputError(f"The {cls.format_name} has no <graph>.")
        if reader.graphs > 1:
            reader.network.note("several_graphs")
        return reader.network.reading(cls.format_name, document.encoding)

    def start(self, tag: str, attributes: Attributes) -> None:
        self.path.append(tag.rpartition("}")[2])
        if len(self.path) > limits.MAX_DEPTH:
            raise limits.too_deep()

    def end(self, tag: str) -> None:
        self.path.pop()

    def close(self) -> None:
        """lxml requires it."""

    def required(self, attributes: Attributes, name: str) -> str:
        value = attributes.get(name, "")
        if not value.strip():
            raise Malformed("no_attribute", element=self.path[-1], name=name)
        return value

    def add_edge(self, attributes: Attributes, directed: bool) -> None:
        self.network.add_edge(
            self.required(attributes, "source"), self.required(attributes, "target"), directed
        )


def _parse(document: Document, target: Any, format_name: str) -> None:
    """A line at a time, since lxml doesn't tell a target where it is."""
    parser: Any = etree.XMLParser(target=target, encoding="utf-8")
    prologue = _PROLOGUE.match(document.open(newline=None).read(2 * HEAD_CHARACTERS))
    stream = document.open(newline=None)
    # Blanked, not skipped, so that the parser's lines and columns are the file's.
    piece = re.sub(".", " ", stream.read(prologue.end() if prologue else 0)) + stream.read(2)
    line = 1 + piece.count("\n")
    try:
        if piece.endswith("<!"):
            raise Malformed("doctype")
        parser.feed(piece.encode())
        while piece := stream.readline(HEAD_CHARACTERS):
            parser.feed(piece.encode())
            line += piece.endswith("\n")
        parser.close()
    except Malformed as cause:
        raise cause.at(format_name, line) from None
    except etree.XMLSyntaxError:
        # The log also holds remarks on namespaces, and what followed from the first real fault.
        error = max(parser.feed_error_log, key=lambda error: ("LIMIT" in error.type_name, error.level))
        message = _CAUSES.get(error.type_name, "xml" if piece else "cut_off")
        raise Malformed(message, column=error.column, cause=error.message).at(
            format_name, error.line
        ) from None


def _check_edge_count(document: Document) -> None:
    """Counting tags takes a moment, where parsing too many would take long."""
    count = document.data.count
    # A single edge may still say that it is directed.
    all_undirected = _UNDIRECTED.search(document.head) and count(b"directed") == count(b"undirected")
    limits.check_link_count(count(b"<edge ") * (2 if all_undirected else 1))


def _as_declared(document: Document) -> Document:
    """The declaration beats a guess, but not the evidence: editors re-save a file without changing it."""
    if document.encoding.guessed and (name := _DECLARED_ENCODING.match(document.data)):
        with suppress(InputError):
            declared = Document(document.data, name[1].decode())
            if declared.head.startswith("<?xml"):
                return declared
    return document
