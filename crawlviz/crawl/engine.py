"""The crawl loop, one event at a time. Read this first; `outcome.py` is the same crawl, made fast."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from crawlviz.crawl.orders import ORDERS
from crawlviz.crawl.settings import Settings
from crawlviz.graph.model import Pages
from crawlviz.methods.method import Method

Reason = Literal["visited", "queued", "false_positive"]


class Event(NamedTuple):
    """One step of a crawl."""

    kind: Literal["queue", "fetch", "skip"]
    url: str
    source: str | None  # The page that linked to it, or None for a start page.
    reason: Reason | None = None  # Only for a skip.


def crawl(pages: Pages, start: Sequence[str], method: Method, settings: Settings) -> Iterator[Event]:
    """Offer the start pages. Then take a URL from the queue, fetch it, offer its links, and repeat."""
    queue = ORDERS[settings.order]()
    # The crawl never decides by this exact record. It only tells an honest skip from a mistake.
    truth: dict[str, Reason] = {}

    def skip(url: str, source: str | None) -> Event:
        return Event("skip", url, source, truth.get(url, "false_positive"))

    def offer(url: str, source: str | None) -> Event:
        if settings.check_at == "queue":
            if method.check(url):
                return skip(url, source)
            truth[url] = "queued"
        queue.append((url, source))
        return Event("queue", url, source)

    for url in start:
        yield offer(url, None)
    fetches = 0
    while queue and fetches != settings.fetch_limit:
        page, source = queue.pop()
        if settings.check_at == "fetch" and method.check(page):
            yield skip(page, source)
            continue
        truth[page] = "visited"
        fetches += 1
        yield Event("fetch", page, source)
        for url in pages[page]:
            yield offer(url, page)


def is_check(event: Event, settings: Settings) -> bool:
    """Whether the methods were asked about the URL at this step."""
    return event.kind in ("skip", settings.check_at)
