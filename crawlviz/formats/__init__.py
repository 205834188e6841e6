"""Reading and writing link graphs. Whatever can't be read or written raises `InputError`."""

from crawlviz.formats.readers import read_bytes, read_file
from crawlviz.formats.reading import AmbiguousColumns, Reading, ReadOptions
from crawlviz.formats.text.arrows import as_text
from crawlviz.formats.writers import WRITERS, csv_bytes, write_bytes, write_file

__all__ = [
    "WRITERS",
    "AmbiguousColumns",
    "ReadOptions",
    "Reading",
    "as_text",
    "csv_bytes",
    "read_bytes",
    "read_file",
    "write_bytes",
    "write_file",
]
