"""How a crawl ends, without its events: the loop of `engine.py`, made fast for a million links."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from crawlviz.crawl.orders import ORDERS
from crawlviz.crawl.settings import Settings
from crawlviz.errors import InputError
from crawlviz.graph.model import Pages
from crawlviz.graph.reach import cut_off_by
from crawlviz.methods import NO_DEDUP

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


@dataclass(frozen=True)
class Loss:
    """The pages that a crawl loses by its driver's mistakes."""

    false_positives: list[str]
    cut_off: dict[str, str]  # Each page, and the false positive that closed its last way in.

    @classmethod
    def of(cls, pages: Pages, outcome: Outcome) -> "Loss":
        refused = outcome.false_positives
        return cls(refused, cut_off_by(pages, outcome.fetched, outcome.still_queued, refused))

    def __len__(self) -> int:
        return len(self.false_positives) + len(self.cut_off)


def find_outcome(
    pages: Pages, start: Sequence[str], says_seen: Callable[[str], bool], settings: Settings
) -> Outcome:
    """Crawl, asking `says_seen` only at a URL's first check: every method says "seen" to a repeat."""
    queue = ORDERS[settings.order]()
    checked: dict[str, None] = {}
    fetched: list[str] = []
    false_positives: list[str] = []
    remembers = settings.method != NO_DEDUP
    is_repeat = (checked if remembers else set()).__contains__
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
        for url in filter(admits, filterfalse(is_repeat, links)) if at_queue else links:
            queue.append((url, None))
        if len(queue) > peak_queue:
            peak_queue = len(queue)
            if peak_queue > MAX_QUEUE_WITHOUT_DEDUP and not remembers:
                raise InputError(
                    f"With no dedup the queue passed {MAX_QUEUE_WITHOUT_DEDUP:,} URLs. Fetch fewer pages."
                )
        links = None
        while links is None and queue and len(fetched) != limit:
            url, _ = queue.pop()
            takes += 1
            if at_queue or (not is_repeat(url) and admits(url)):
                fetched.append(url)
                links = pages[url]

    still_queued = [queue.pop()[0] for _ in range(len(queue))]
    skips = offers - len(fetched) - len(still_queued)
    return Outcome(list(checked), fetched, false_positives, still_queued, skips, offers + takes, peak_queue)
