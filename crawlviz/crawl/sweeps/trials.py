"""One crawl tried again with other filters, fast enough to do thousands of times."""

from collections.abc import Sequence
from dataclasses import replace

from crawlviz.crawl.fast import find_outcome
from crawlviz.crawl.loss import Loss
from crawlviz.crawl.settings import Settings
from crawlviz.graph.model import Pages
from crawlviz.graph.reach import reach
from crawlviz.methods import BloomFilter, UrlSet
from crawlviz.methods.stores.fast_bits import all_positions, found_taken

_LINKS_A_PAGE_COSTS = 10  # Hashing, checking and queueing a page takes about as long as following 10 links.


class Trials:
    """Gives the figures that a `Run` would, for a Bloom filter of any size, hashes and seed."""

    def __init__(self, pages: Pages, start: Sequence[str], settings: Settings) -> None:
        self._pages, self._start, settings = pages, start, settings.without_mishaps()
        self._settings, self._sizes = replace(settings, method=BloomFilter.name), settings.sizes(1)
        self.reachable = reach(pages, start)
        # The URLs that a crawl with no mistakes checks, in order.
        self.checked = find_outcome(pages, start, replace(settings, method=UrlSet.name), self._sizes).checked
        # The work of one crawl, in links followed.
        self.cost = sum(_LINKS_A_PAGE_COSTS + len(pages[url]) for url in self.reachable)

    def false_positives(self, bits: int, hashes: int, seed: int) -> int:
        """The filter's mistakes while it watches an exact method drive."""
        return int(found_taken(all_positions(self.checked, bits, hashes, seed)).all(axis=1).sum())

    def pages_lost(self, bits: int, hashes: int, seed: int) -> int:
        return len(self.loss(bits, hashes, seed))

    def loss(self, bits: int, hashes: int, seed: int) -> Loss:
        """The false positives and the pages cut off, if the filter drove."""
        if not self.false_positives(bits, hashes, seed):
            return Loss([], {})
        # A mistake changes what is checked after it, so only a real crawl can tell the rest.
        sizes = replace(self._sizes, bloom_bits=bits, bloom_hashes=hashes, hash_seed=seed)
        return Loss.of(self._pages, find_outcome(self._pages, self._start, self._settings, sizes))
