"""A set of MD5 fingerprints: the same size for any URL. Cut them short, and two URLs can share one."""

import hashlib
import sys

from crawlviz.methods.method import Method, bits_as_bytes

MD5_BITS = 128


class Md5Set(Method):
    def __init__(self, bits: int = MD5_BITS) -> None:
        self._bits = bits
        self._fingerprints: set[bytes] = set()

    def check(self, url: str) -> bool:
        self.work += 1
        fingerprint = self.fingerprint(url)
        if fingerprint in self._fingerprints:
            return True
        self._fingerprints.add(fingerprint)
        return False

    def fingerprint(self, url: str) -> bytes:
        """The first bits of the URL's MD5."""
        digest = hashlib.md5(url.encode(), usedforsecurity=False).digest()
        if self._bits == MD5_BITS:
            return digest
        return (int.from_bytes(digest) >> (MD5_BITS - self._bits)).to_bytes((self._bits + 7) // 8)

    def places(self, url: str) -> list[bytes]:
        return [self.fingerprint(url)]

    def bytes_used(self) -> int:
        each = sys.getsizeof(self.fingerprint(""))
        return sys.getsizeof(self._fingerprints) + each * len(self._fingerprints)

    def payload_bytes(self) -> float:
        return bits_as_bytes(self._bits * len(self._fingerprints))
