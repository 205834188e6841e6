"""A Bloom filter in memory that outlasts a pause in a file: one line of JSON, and then the bits."""

import json
import zlib
from pathlib import Path

from crawlviz.errors import InputError
from crawlviz.files import save_bytes
from crawlviz.live.filter_header import make_header, require_agreement, whole_field
from crawlviz.methods.bloom import BloomFilter

_LONGEST_HEADER = 4096


class JobFilter:
    """Reads `path` if it exists, and writes it on closing. With no path, nothing is kept."""

    def __init__(self, bits: int, hashes: int, path: Path | None) -> None:
        self.stored = 0
        self._bloom = BloomFilter(bits, hashes)
        self._header = make_header(bits, hashes, self._bloom.seed)
        self._path = path
        if path and path.exists():
            self._load(path)

    def check(self, url: str) -> bool:
        seen = self._bloom.check(url)
        self.stored += not seen
        return seen

    def close(self) -> None:
        if self._path:
            self._save(self._path)

    def _load(self, path: Path) -> None:
        with path.open("rb") as file:
            try:
                found = dict(json.loads(file.readline(_LONGEST_HEADER)))
            except (ValueError, TypeError, RecursionError):
                found = {}
            require_agreement(found, self._header, str(path))
            self.stored = whole_field(found, "stored", str(path))
            array = self._bloom.array  # Filled in place: there may be no room for a second copy.
            if file.readinto(array) != len(array) or file.read(1) or zlib.crc32(array) != found.get("crc32"):
                raise InputError(f"{path} is damaged: its bits are not those that were saved.")

    def _save(self, path: Path) -> None:
        header = self._header | {"stored": self.stored, "crc32": zlib.crc32(self._bloom.array)}
        save_bytes(path, json.dumps(header).encode() + b"\n", self._bloom.array)
