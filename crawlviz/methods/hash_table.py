"""A hash table with chains. URLs collide in a bucket, but are compared whole, so nothing is lost."""

import sys
from collections.abc import Iterable

from crawlviz.methods.hashing import first_position
from crawlviz.methods.method import StoresUrls

FIRST_BUCKETS = 8
FEWEST_FOR_NUMPY = 5_000


class HashTable(StoresUrls):
    _buckets: list[list[str]]
    _chain_bytes: int

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed
        self._size = 0
        self._rebuild(FIRST_BUCKETS, [])

    def check(self, url: str) -> bool:
        chain = self._chain(url)
        for stored in chain:
            self.work += 1
            if stored == url:
                return True
        if self._size == len(self._buckets):
            self._rebuild(2 * self._size, [stored for chain in self._buckets for stored in chain])
            chain = self._chain(url)
        self.harmless_collisions += bool(chain)
        self._append(chain, url)
        self._size += 1
        self._count_stored(url)
        return False

    def check_all(self, urls: Iterable[str]) -> list[bool]:
        """The answers of `check` for each URL in turn. Faster when the URLs are many, and all new."""
        urls = list(urls)
        if len(urls) < max(FEWEST_FOR_NUMPY, self._size):
            return super().check_all(urls)
        everything = [stored for chain in self._buckets for stored in chain] + urls
        if len(set(everything)) < len(everything):
            return super().check_all(urls)
        from crawlviz.methods.hash_table_batch import fill

        chains, comparisons, collisions = fill(everything, self._size, len(self._buckets), self._seed)
        self._keep(chains)
        self._size = len(everything)
        self.work += comparisons
        self.harmless_collisions += collisions
        self._count_all_stored(urls)
        return [False] * len(urls)

    def bytes_used(self) -> int:
        return sys.getsizeof(self._buckets) + self._chain_bytes + self._string_bytes

    def _chain(self, url: str) -> list[str]:
        return self._buckets[first_position(url, len(self._buckets), self._seed)]

    def _append(self, chain: list[str], url: str) -> None:
        before = sys.getsizeof(chain)
        chain.append(url)
        self._chain_bytes += sys.getsizeof(chain) - before

    def _rebuild(self, buckets: int, urls: list[str]) -> None:
        chains: list[list[str]] = [[] for _ in range(buckets)]
        for url in urls:
            chains[first_position(url, buckets, self._seed)].append(url)
        self._keep(chains)

    def _keep(self, chains: list[list[str]]) -> None:
        self._buckets = chains
        self._chain_bytes = sum(map(sys.getsizeof, chains))
