"""Telling files that aren't text by their first bytes. A one-byte encoding would "read" anything."""

import re

from crawlviz.errors import InputError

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
    for signature, kind, advice in SIGNATURES:
        if re.match(signature, data, re.DOTALL):
            raise InputError(f"The file is {kind}, not text. {advice}")
