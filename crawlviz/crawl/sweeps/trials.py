"""One crawl tried again with other filters, fast enough to do thousands of times."""

from collections.abc import Sequence
from dataclasses import replace

from crawlviz.crawl.outcome import Loss, find_outcome
from crawlviz.crawl.settings import Settings
from crawlviz.graph.model import Pages
from crawlviz.graph.reach import reach
from crawlviz.methods.ahead import HashedAhead
from crawlviz.methods.batch import all_positions, taken_for_seen
from crawlviz.methods.bloom import BloomFilter

_LINKS_A_PAGE_COSTS = 10  # Hashing, checking and queueing a page takes about as long as following 10 links.


class Trials:
    """Gives the figures that `run_crawl` would, for a Bloom filter of any size, hashes and seed."""

    def __init__(self, pages: Pages, start: Sequence[str], settings: Settings) -> None:
        self._pages = pages
        self._start = start
        self._settings = replace(settings, method="bloom")
        self.reachable = reach(pages, start)
        # The URLs that a crawl with no mistakes checks, in order.
        self.checked = find_outcome(pages, start, lambda _: False, self._settings).checked
        # The work of one crawl, in links followed.
        self.cost = sum(_LINKS_A_PAGE_COSTS + len(pages[url]) for url in self.reachable)

    def false_positives(self, bits: int, hashes: int, seed: int) -> int:
        """The filter's mistakes while it watches an exact method drive."""
        return int(taken_for_seen(all_positions(self.checked, bits, hashes, seed)).sum())

    def pages_lost(self, bits: int, hashes: int, seed: int) -> int:
        """The false positives and the pages cut off, if the filter drove."""
        if not self.false_positives(bits, hashes, seed):
            return 0
        # A mistake changes what is checked after it, so only a real crawl can tell the rest.
        driver = HashedAhead(BloomFilter(bits, hashes, seed), self.reachable)
        return len(Loss.of(self._pages, find_outcome(self._pages, self._start, driver.check, self._settings)))
