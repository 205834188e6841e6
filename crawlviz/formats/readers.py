"""Choosing a reader by the file's content. Its name plays no part."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from crawlviz.errors import InputError
from crawlviz.formats import json_text, limits, project_json
from crawlviz.formats.document import Document
from crawlviz.formats.reading import Reading, ReadOptions
from crawlviz.formats.tables import delimited


class Reader(NamedTuple):
    recognises: Callable[[Document], bool]
    read: Callable[[Document, ReadOptions], Reading]


# The first to recognise a file reads it or refuses it, so broken JSON is never tried as a table.
# Binary formats belong at the top, since asking a binary file for its text refuses it.
READERS = (
    Reader(json_text.looks_like_json, project_json.read),
    Reader(delimited.could_be_table, delimited.read),
)

NO_OVERRIDES = ReadOptions()


def read_bytes(data: bytes, options: ReadOptions = NO_OVERRIDES) -> Reading:
    r"""Read a graph in any known format.

    >>> read_bytes(b"from,to\na,b\n").graph.pages
    {'a': ['b'], 'b': []}
    """
    limits.check_file_size(len(data))
    document = Document(data, options.encoding)
    for reader in READERS:
        if reader.recognises(document):
            return reader.read(document, options)
    raise InputError("The file is markup or code, not a CSV or TSV table of links or a crawlviz JSON file.")


def read_file(path: Path, options: ReadOptions = NO_OVERRIDES) -> Reading:
    try:
        limits.check_file_size(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(limits.MAX_FILE_BYTES + 1)  # A pipe has no size to check beforehand.
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None
    return read_bytes(data, options)
