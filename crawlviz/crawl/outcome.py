"""How a crawl ends, without its events: the loop of `engine.py`, made fast for a million links."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crawlviz.crawl.orders import ORDERS, Link
from crawlviz.crawl.settings import Settings
from crawlviz.dedup import NO_DEDUP
from crawlviz.errors import InputError
from crawlviz.graph.model import Pages

MAX_QUEUE_WITHOUT_DEDUP = 1_000_000


@dataclass(frozen=True)
class Outcome:
    checked: list[str]  # Each URL once, in order of its first check.
    fetched: list[str]
    false_positives: list[str]
    still_queued: list[str]  # In the order they would be taken.
    skips: int
    steps: int
    peak_queue: int


def find_outcome(
    pages: Pages, start: Sequence[str], says_seen: Callable[[str], bool], settings: Settings
) -> Outcome:
    """Crawl, asking `says_seen` only at a URL's first check: every method says "seen" to a repeat."""
    queue = ORDERS[settings.order]()
    checked: dict[str, None] = {}
    fetched: list[str] = []
    false_positives: list[str] = []
    repeats = () if settings.method == NO_DEDUP else checked
    at_queue = settings.check_at == "queue"
    limit = settings.fetch_limit

    def admits(url: str) -> bool:
        checked[url] = None
        if says_seen(url):
            false_positives.append(url)
            return False
        return True

    offers = takes = peak_queue = 0
    links: Sequence[str] | None = start
    while links is not None:
        offers += len(links)
        for url in links:
            if not at_queue or (url not in repeats and admits(url)):
                queue.append(Link(url, None))
        peak_queue = max(peak_queue, len(queue))
        if peak_queue > MAX_QUEUE_WITHOUT_DEDUP and settings.method == NO_DEDUP:
            raise InputError(
                f"With no dedup the queue passed {MAX_QUEUE_WITHOUT_DEDUP:,} URLs. Fetch fewer pages."
            )
        links = None
        while links is None and queue and len(fetched) != limit:
            url = queue.pop().url
            takes += 1
            if at_queue or (url not in repeats and admits(url)):
                fetched.append(url)
                links = pages[url]

    still_queued = [queue.pop().url for _ in range(len(queue))]
    skips = offers - len(fetched) - len(still_queued)
    return Outcome(list(checked), fetched, false_positives, still_queued, skips, offers + takes, peak_queue)
