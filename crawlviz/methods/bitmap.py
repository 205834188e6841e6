"""A bitmap: one bit for each URL. It is a Bloom filter with one hash, so every collision is a mistake."""

from crawlviz.methods.bloom import BloomFilter


class Bitmap(BloomFilter):
    def __init__(self, bits: int, seed: int = 0) -> None:
        super().__init__(bits, hashes=1, seed=seed)
