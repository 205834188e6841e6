"""Totals and the log without the engine, for a driver that never forgets. A test holds them equal to its own.

Such a method says "seen" to every repeat and is not changed by it, so only first checks need asking.
"""

from collections.abc import Callable, Sequence
from itertools import compress, filterfalse

import numpy as np

from crawlviz.crawl.log import FETCH, NOBODY, QUEUE, SKIP_MISTAKEN, SKIP_QUEUED, SKIP_VISITED, Log, Outcome
from crawlviz.crawl.orders import ORDERS
from crawlviz.crawl.settings import Settings
from crawlviz.graph.model import Pages
from crawlviz.graph.numbered import NumberedPages, Numbering, Search
from crawlviz.methods import Sizes

Answers = Callable[[Sequence[str]], list[bool]]


def find_outcome(pages: Pages, start: Sequence[str], settings: Settings, sizes: Sizes) -> Outcome:
    """What the crawl's log would add up to. An exact driver isn't even asked."""
    kind = settings.driver
    goes_by_levels = (settings.order, settings.check_at, settings.max_fetches) == ("bfs", "queue", None)
    if goes_by_levels and isinstance(pages, NumberedPages):
        with kind.sized(sizes) as driver:
            answers: Answers = (lambda urls: [False] * len(urls)) if kind.exact else driver.check_new
            if outcome := _by_levels(pages.numbering, start, answers):
                return outcome
    with kind.sized(sizes) as driver:
        return _by_pages(pages, start, settings, None if kind.exact else driver.checker_for(list(pages)))


def log_of(numbering: Numbering, start: Sequence[str], outcome: Outcome) -> Log:
    """The log of a crawl that checks at the queue. Its steps follow from the order of its fetches."""
    fetched = numbering.numbers_of(outcome.fetched)
    links, turns = numbering.links_of(fetched)
    turn_starts = turns.searchsorted(np.arange(fetched.size))
    fetch_at = len(start) + turn_starts + np.arange(fetched.size)
    page = np.concatenate((numbering.numbers_of(start), np.insert(links, turn_starts, fetched)))
    linkers = np.insert(fetched[turns], turn_starts, NOBODY)
    source = np.concatenate(([NOBODY] * len(start), linkers)).astype(int)

    steps = np.arange(page.size)
    met_at, fetched_at = np.full((2, numbering.names.size), page.size)
    np.minimum.at(met_at, page, steps)
    fetched_at[fetched] = fetch_at
    kind = np.where(fetched_at[page] < steps, SKIP_VISITED, SKIP_QUEUED)
    joins = met_at[np.concatenate((fetched, numbering.numbers_of(outcome.still_queued)))]
    kind[np.isin(page, numbering.numbers_of(outcome.refused), kind="table")] = SKIP_MISTAKEN
    kind[joins], kind[fetch_at] = QUEUE, FETCH
    source[fetch_at] = source[met_at[fetched]]
    return Log(numbering.names.tolist(), "queue", kind, page, source, joins + 1)


def _by_pages(
    pages: Pages, start: Sequence[str], settings: Settings, says_seen: Callable[[str], bool] | None
) -> Outcome:
    """A page at a time, leaving its repeated links to `filterfalse`."""
    queue = ORDERS[settings.order]()
    checked: dict[str, None] = {}
    fetched: list[str] = []
    refused: list[str] = []
    is_repeat = checked.__contains__
    at_queue = settings.check_at == "queue"

    def admits(url: str) -> bool:
        checked[url] = None
        if says_seen and says_seen(url):
            refused.append(url)
            return False
        return True

    offers = takes = peak_queue = 0
    links: Sequence[str] | None = start
    while links is not None:
        offers += len(links)
        for url in filter(admits, filterfalse(is_repeat, links)) if at_queue else links:
            queue.append((url, None))
        peak_queue = max(peak_queue, len(queue))
        links = None
        while links is None and queue and len(fetched) != settings.max_fetches:
            url, _ = queue.pop()
            takes += 1
            if at_queue or (not is_repeat(url) and admits(url)):
                fetched.append(url)
                links = pages[url]

    waiting = [queue.pop()[0] for _ in range(len(queue))]
    skips = offers - len(fetched) - len(waiting)
    return Outcome(list(checked), fetched, refused, refused, waiting, skips, offers + takes, peak_queue)


def _by_levels(numbering: Numbering, start: Sequence[str], answers: Answers) -> Outcome | None:
    """A whole level of a breadth-first crawl at a time, in numpy. None if the graph proves narrow."""
    search = Search(numbering)
    checked: list[str] = []
    fetched: list[str] = []
    refused: list[str] = []
    peak_queue = 0
    links = numbering.numbers_of(start)
    waiting = np.zeros_like(links)  # For each link, the pages of its source's level that are still queued.
    while links.size:
        if search.is_narrow:
            return None
        new = search.offer(links)
        urls = numbering.names_of(links[new])
        seen = answers(urls)
        queued = new[~np.array(seen, dtype=np.bool_)]
        level = links[queued]
        checked += urls
        refused += compress(urls, seen)
        fetched += numbering.names_of(level)
        queue_lengths = waiting[queued] + np.arange(1, level.size + 1)
        peak_queue = int(queue_lengths.max(initial=peak_queue))
        links, sources = numbering.links_of(level)
        waiting = level.size - 1 - sources
    skips, steps = search.offers - len(fetched), search.offers + len(fetched)
    return Outcome(checked, fetched, refused, refused, [], skips, steps, peak_queue)
