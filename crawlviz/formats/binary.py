"""Files that aren't text, told by their first bytes: gzip is unpacked, and the rest are refused."""

import gzip
import io
import re
import zlib

from crawlviz.errors import InputError
from crawlviz.formats import limits

CHUNK_BYTES = 1 << 20

_EXPORT = "Save the links as CSV."
_UNPACK = "Unpack it first."
_CHOOSE = "Choose a file of links."

SIGNATURES = (
    (rb"\x89PNG", "a PNG image", _CHOOSE),
    (rb"\xff\xd8\xff", "a JPEG image", _CHOOSE),
    (rb"GIF8[79]a", "a GIF image", _CHOOSE),
    (rb"RIFF....WEBP", "a WebP image", _CHOOSE),
    (rb"%PDF-", "a PDF document", _CHOOSE),
    (
        rb"PK\x03\x04|PK\x05\x06",
        "a ZIP archive or a document other than .xlsx",
        "Unpack it, or save the links as CSV.",
    ),
    (rb"\xd0\xcf\x11\xe0", "an old Office document such as .xls", _EXPORT),
    (rb"SQLite format 3\x00", "an SQLite database", _EXPORT),
    (rb"PAR1\x15", "a Parquet table", _EXPORT),
    (rb"\x1f\x8b", "a gzip archive", _UNPACK),
    (rb"BZh[1-9]1AY&SY", "a bzip2 archive", _UNPACK),
    (rb"\xfd7zXZ", "an xz archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard archive", _UNPACK),
    (rb"7z\xbc\xaf", "a 7-Zip archive", _UNPACK),
    (rb"Rar!\x1a", "a RAR archive", _UNPACK),
    (rb"\x7fELF", "a program", _CHOOSE),
)


def refuse_binary(data: bytes) -> None:
    """A one-byte encoding would "read" anything."""
    for signature, kind, advice in SIGNATURES:
        if re.match(signature, data, re.DOTALL):
            raise InputError(f"The file is {kind}, not text. {advice}")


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
