"""Choosing a reader by the file's content. Its name plays no part."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import Document, unpacked
from crawlviz.formats.networks import dot, gml, pajek
from crawlviz.formats.networks.graph_xml import Gexf, GraphML
from crawlviz.formats.reading import Reading, ReadOptions
from crawlviz.formats.structures import shapes
from crawlviz.formats.tables import links, workbook
from crawlviz.formats.text import arrows, colons, spaces
from crawlviz.messages import say

Reader = tuple[Callable[[Document], bool], Callable[[Document, ReadOptions], Reading]]

_MARKUP = re.compile(
    r"""(\s | (\#|//|Creator\ ).* | /\*[\s\S]*?\*/)*+        # after any comments:
        ( <(\?xml|!doctype|!--|html|graphml|gexf|\w+\ \w+=|\w+>\s*<)  # XML or HTML
        | (strict\ +)?(di)?graph\b[^,;|\t\n>]*\s*[{\[] )     # DOT or GML
    """,
    re.IGNORECASE | re.VERBOSE,
)


def _is_markup(document: Document) -> bool:
    return bool(_MARKUP.match(document.head[:2000]))


def _refuse_markup(document: Document, options: ReadOptions) -> NoReturn:
    """The text readers would find "links" in any words."""
    raise InputError(say("refused.markup"))


NETWORK_READERS = [(kind.recognises, kind.read) for kind in (GraphML, Gexf, gml, dot, pajek)]

# The first to recognise a file reads it or refuses it, so broken JSON is never tried as a table.
# What none of them recognises is read as CSV or TSV.
# Binary formats belong at the top, since asking a binary file for its text refuses it.
READERS: tuple[Reader, ...] = (
    (workbook.is_workbook, workbook.read),
    (shapes.is_python, shapes.read_python),
    (shapes.is_json, shapes.read_json),
    (links.opens_as_a_table, links.read_delimited),
    *NETWORK_READERS,
    (_is_markup, _refuse_markup),
    (arrows.has_arrows, arrows.read),
    (colons.has_colons, colons.read),
    (spaces.has_id_table, spaces.read_id_table),
    (spaces.is_spaced, spaces.read),
)

NO_OVERRIDES = ReadOptions()


def read_bytes(data: bytes, options: ReadOptions = NO_OVERRIDES) -> Reading:
    r"""Read a graph in any known format.

    >>> read_bytes(b"from,to\na,b\n").graph.pages
    {'a': ['b'], 'b': []}
    """
    limits.check_file_size(len(data))
    document = Document(unpacked(data), options.encoding)
    read = next((read for recognises, read in READERS if recognises(document)), links.read_delimited)
    return read(document, options)


def read_file(path: Path, options: ReadOptions = NO_OVERRIDES) -> Reading:
    try:
        limits.check_file_size(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(limits.MAX_FILE_BYTES + 1)  # A pipe has no size to check beforehand.
    except OSError as error:
        raise InputError(say("refused.cannot_read", path=str(path), why=str(error.strerror))) from None
    return read_bytes(data, options)
