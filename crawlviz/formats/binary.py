"""Files that aren't text, told by their first bytes: gzip is unpacked, and the rest are refused."""

import gzip
import io
import re
import zlib

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.messages import say

CHUNK_BYTES = 1 << 20
SIGNATURES = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
    "pdf": rb"%PDF-",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "office": rb"\xd0\xcf\x11\xe0",
    "database": rb"SQLite format 3\x00",
    "parquet": rb"PAR1\x15",
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9]1AY&SY",
    "xz": rb"\xfd7zXZ",
    "zstandard": rb"\x28\xb5\x2f\xfd",
    "7zip": rb"7z\xbc\xaf",
    "rar": rb"Rar!\x1a",
    "program": rb"\x7fELF",
}


def refuse_binary(data: bytes) -> None:
    """A one-byte encoding would "read" anything."""
    for kind, signature in SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            raise InputError(say(f"not_text.{kind}"))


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
