"""The outcome of a whole breadth-first crawl that checks at the queue, found a level at a time with numpy."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from crawlviz.crawl.outcome import Outcome
from crawlviz.graph.numbered import Numbering, Search
from crawlviz.methods.method import Method


def outcome_by_levels(numbering: Numbering, start: Sequence[str], driver: Method) -> Outcome | None:
    """What `find_outcome` gives, or None if the graph proves narrow. `driver` is used up either way."""
    search = Search(numbering)
    checked: list[str] = []
    fetched: list[str] = []
    false_positives: list[str] = []
    peak_queue = 0
    links = numbering.numbers_of(start)
    waiting = np.zeros_like(links)  # For each link, the pages of its source's level that are still queued.
    while links.size:
        if search.is_narrow:
            return None
        new = search.offer(links)
        urls = numbering.names_of(links[new])
        refused = driver.check_all(urls)
        queued = new[~np.array(refused, dtype=np.bool_)]
        level = links[queued]
        checked += urls
        false_positives += compress(urls, refused)
        fetched += numbering.names_of(level)
        queue_lengths = waiting[queued] + np.arange(1, level.size + 1)
        peak_queue = int(queue_lengths.max(initial=peak_queue))
        links, sources = numbering.links_of(level)
        waiting = level.size - 1 - sources
    skips, steps = search.offers - len(fetched), search.offers + len(fetched)
    return Outcome(checked, fetched, false_positives, [], skips, steps, peak_queue)
