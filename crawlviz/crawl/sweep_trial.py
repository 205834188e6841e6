"""One crawl tried again with other filters, fast enough to do thousands of times."""

from collections.abc import Sequence
from dataclasses import replace

from crawlviz.crawl.outcome import find_outcome
from crawlviz.crawl.settings import Settings
from crawlviz.dedup.batch import all_positions, taken_for_seen
from crawlviz.graph.model import Pages
from crawlviz.graph.reach import cut_off_by, reach

_LINKS_A_PAGE_COSTS = 10  # Hashing, checking and queueing a page takes about as long as following 10 links.


class Trials:
    """Gives the figures that `run_crawl` would, for a Bloom filter of any size, hashes and seed."""

    def __init__(self, pages: Pages, start: Sequence[str], settings: Settings) -> None:
        self._pages = pages
        self._start = start
        self._settings = replace(settings, method="bloom")
        self.reachable = reach(pages, start)
        self._row_of = {url: row for row, url in enumerate(self.reachable)}
        # The URLs that a crawl with no mistakes checks, in order.
        self.checked = find_outcome(pages, start, lambda _: False, self._settings).checked
        self._checked_rows = [self._row_of[url] for url in self.checked]
        # The work of one crawl, in links followed.
        self.cost = sum(_LINKS_A_PAGE_COSTS + len(pages[url]) for url in self.reachable)

    def false_positives(self, bits: int, hashes: int, seed: int) -> int:
        """The filter's mistakes while it watches an exact method drive."""
        return int(taken_for_seen(all_positions(self.checked, bits, hashes, seed)).sum())

    def pages_lost(self, bits: int, hashes: int, seed: int) -> int:
        """The false positives and the pages cut off, if the filter drove."""
        positions = all_positions(self.reachable, bits, hashes, seed)
        if not taken_for_seen(positions[self._checked_rows]).any():
            return 0
        # A mistake changes what is checked after it, so only a real crawl can tell the rest.
        flat = positions.ravel().tolist()  # A list for each URL would keep the garbage collector busy.
        bits_set: set[int] = set()

        def says_seen(url: str) -> bool:
            first = self._row_of[url] * hashes
            places = flat[first : first + hashes]
            if bits_set.issuperset(places):
                return True
            bits_set.update(places)
            return False

        outcome = find_outcome(self._pages, self._start, says_seen, self._settings)
        if self._settings.fetch_limit is None:
            return len(self.reachable) - len(outcome.fetched)
        refused = outcome.false_positives
        return len(refused) + len(cut_off_by(self._pages, self._start, refused))
