"""A Bloom filter: each URL sets a few bits, and is taken for seen when all of them were set already."""

from crawlviz.dedup.hashing import positions
from crawlviz.dedup.method import Method, bits_as_bytes


class BloomFilter(Method):
    def __init__(self, bits: int, hashes: int, seed: int = 0) -> None:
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

    def places(self, url: str) -> list[int]:
        return positions(url, self.bits, self.hashes, self.seed)

    def bytes_used(self) -> int:
        return len(self.array)

    def payload_bytes(self) -> float:
        return bits_as_bytes(self.bits)
