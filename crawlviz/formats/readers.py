"""Choosing a reader by the file's content. Its name plays no part."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from crawlviz.errors import InputError
from crawlviz.formats import limits, markup
from crawlviz.formats.document import Document
from crawlviz.formats.networks import NETWORK_READERS
from crawlviz.formats.packing import unpacked
from crawlviz.formats.reading import Reading, ReadOptions
from crawlviz.formats.structures import parsing
from crawlviz.formats.tables import delimited, workbook
from crawlviz.formats.text import arrows, colons, id_table, spaces


class Reader(NamedTuple):
    recognises: Callable[[Document], bool]
    read: Callable[[Document, ReadOptions], Reading]


# The first to recognise a file reads it or refuses it, so broken JSON is never tried as a table.
# What none of them recognises is read as CSV or TSV.
# Binary formats belong at the top, since asking a binary file for its text refuses it.
READERS = (
    Reader(workbook.is_workbook, workbook.read),
    Reader(parsing.is_python, parsing.read_python),
    Reader(parsing.is_json, parsing.read_json),
    Reader(delimited.opens_as_a_table, delimited.read),
    *map(Reader._make, NETWORK_READERS),
    Reader(markup.is_markup, markup.refuse),
    Reader(arrows.has_arrows, arrows.read),
    Reader(colons.has_colons, colons.read),
    Reader(id_table.has_id_table, id_table.read),
    Reader(spaces.is_spaced, spaces.read),
)

NO_OVERRIDES = ReadOptions()


def read_bytes(data: bytes, options: ReadOptions = NO_OVERRIDES) -> Reading:
    r"""Read a graph in any known format.

    >>> read_bytes(b"from,to\na,b\n").graph.pages
    {'a': ['b'], 'b': []}
    """
    limits.check_file_size(len(data))
    document = Document(unpacked(data), options.encoding)
    for reader in READERS:
        if reader.recognises(document):
            return reader.read(document, options)
    return delimited.read(document, options)


def read_file(path: Path, options: ReadOptions = NO_OVERRIDES) -> Reading:
    try:
        limits.check_file_size(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(limits.MAX_FILE_BYTES + 1)  # A pipe has no size to check beforehand.
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None
    return read_bytes(data, options)
