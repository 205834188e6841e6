"""Unpacking gzip."""

import gzip
import io
import zlib

from crawlviz.errors import InputError
from crawlviz.formats import limits

CHUNK_BYTES = 1 << 20


def unpacked(data: bytes) -> bytes:
    """The content of a gzip file. Any other file is returned as it is."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            # Measure first and keep nothing, so that a small file can't fill the memory before it is refused.
            while file.read(CHUNK_BYTES):
                limits.check_unpacked_size(file.tell())
            size = file.tell()
            file.seek(0)
            return file.read(size)
    except EOFError:
        raise InputError("The gzip file is cut off.") from None
    except (OSError, zlib.error):
        raise InputError("The gzip file is damaged.") from None
