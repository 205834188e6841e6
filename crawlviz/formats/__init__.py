"""Reading and writing link graphs. Whatever can't be read or written raises `InputError`."""

from crawlviz.formats.readers import read_bytes, read_file
from crawlviz.formats.reading import AmbiguousColumns, Reading, ReadOptions
from crawlviz.formats.writers import WRITERS, write_bytes, write_file

__all__ = [
    "WRITERS",
    "AmbiguousColumns",
    "ReadOptions",
    "Reading",
    "read_bytes",
    "read_file",
    "write_bytes",
    "write_file",
]
