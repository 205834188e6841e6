"""A Bloom filter: each URL sets a few bits, and is taken for seen when all of them were set already."""

from collections.abc import Iterable
from itertools import islice

from crawlviz.errors import InputError
from crawlviz.methods.formulas import MAX_HASHES
from crawlviz.methods.hashing import positions
from crawlviz.methods.method import Method, bits_as_bytes

MAX_BITS = 2**35  # 4 GiB.
MAX_REDIS_BITS = 2**32  # All that a Redis string holds.
MAX_SEED = 2**32 - 1
# Enough to hide what a call to numpy costs, few enough to stay in the cache.
CHUNK_URLS, CHUNK_POSITIONS = 8192, 40_000
FEWEST_FOR_NUMPY = 500  # Fewer aren't worth the time that importing it takes.


class BloomFilter(Method):
    def __init__(self, bits: int, hashes: int, seed: int = 0) -> None:
        require_whole("bits", bits, 1, MAX_BITS)
        require_whole("hashes", hashes, 1, MAX_HASHES)
        require_whole("seed", seed, 0, MAX_SEED)
        self.bits = bits
        self.hashes = hashes
        self.seed = seed
        self.array = bytearray((bits + 7) // 8)  # Eight bits to a byte, the lowest position first.

    def check(self, url: str) -> bool:
        self.work += self.hashes
        places = self.places(url)
        clear = [bit for bit in places if not self.array[bit // 8] & (0x80 >> bit % 8)]
        for bit in clear:
            self.array[bit // 8] |= 0x80 >> bit % 8
        self.harmless_collisions += 0 < len(clear) < len(places)
        return not clear

    def check_all(self, urls: Iterable[str]) -> list[bool]:
        """The answers of `check` for each URL in turn, many times faster."""
        if isinstance(urls, str):
            raise InputError("urls must be a list of URLs, not one string. For one URL, use check.")
        answers: list[bool] = []
        remaining = iter(urls)
        at_once = min(CHUNK_URLS, CHUNK_POSITIONS // self.hashes)
        while len(chunk := list(islice(remaining, at_once))) >= FEWEST_FOR_NUMPY:
            from crawlviz.methods.batch import check_chunk

            seen, harmless = check_chunk(self.array, chunk, self.bits, self.hashes, self.seed)
            answers += seen
            self.harmless_collisions += harmless
            self.work += self.hashes * len(chunk)
        answers += map(self.check, chunk)
        return answers

    def places(self, url: str) -> list[int]:
        return positions(url, self.bits, self.hashes, self.seed)

    def bytes_used(self) -> int:
        return len(self.array)

    def payload_bytes(self) -> float:
        return bits_as_bytes(self.bits)


def require_whole(name: str, value: object, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}.")
