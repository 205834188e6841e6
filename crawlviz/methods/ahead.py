"""A Bloom filter for a crawl whose URLs are known beforehand, though not their order."""

from collections.abc import Sequence

import numpy as np

from crawlviz.methods.batch import all_positions
from crawlviz.methods.bloom import BloomFilter

_MOST_BITS_UNPACKED = 2**26


class HashedAhead:
    """Answers as an empty copy of `bloom` would, several times faster: numpy hashes all the URLs at once."""

    def __init__(self, bloom: BloomFilter, urls: Sequence[str]) -> None:
        positions = all_positions(urls, bloom.bits, bloom.hashes, bloom.seed).ravel()
        slots = bloom.bits
        if slots > _MOST_BITS_UNPACKED:  # Only the bits that some URL names need a slot.
            positions, slots = np.unique(positions, return_inverse=True)[1], positions.size
        self._hashes = bloom.hashes
        self._first = dict(zip(urls, range(0, positions.size, bloom.hashes), strict=True))
        self._positions = positions.data
        self._is_set = bytearray(slots)

    def check(self, url: str) -> bool:
        first, is_set = self._first[url], self._is_set
        seen = True
        for slot in self._positions[first : first + self._hashes]:
            if not is_set[slot]:
                is_set[slot], seen = 1, False
        return seen
