"""The loop of `engine.py` again, with URL rules and mishaps: several workers, a crash, a URL forgotten."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from crawlviz.crawl.engine import Event
from crawlviz.crawl.orders import Link, Queue
from crawlviz.crawl.settings import Settings
from crawlviz.graph.model import Pages


class Remembering(Protocol):
    """What the loop needs of `memories.Memories`."""

    def check(self, worker: int, url: str) -> bool: ...
    def is_trap(self, url: str) -> bool: ...
    def held_as(self, worker: int, url: str) -> str | None: ...
    def crash(self) -> None: ...
    def forget(self, url: str) -> None: ...


class CrashableQueue(Queue, Protocol):
    def crash(self, survives: bool, in_flight: Link) -> None: ...


def crawl_with_mishaps(
    pages: Pages, start: Sequence[str], memories: Remembering, queue: CrashableQueue, settings: Settings
) -> Iterator[Event]:
    fetched: set[str] = set()
    at_queue, limit = settings.check_at == "queue", settings.fetch_limit(len(pages))

    def skip(worker: int, url: str, source: str | None) -> Event | None:
        """Check a URL. None if it is let through."""
        if memories.is_trap(url):
            return Event("skip", url, source, "trap")
        if not memories.check(worker, url):
            return None
        if (twin := memories.held_as(worker, url)) is None:
            return Event("skip", url, source, "false_positive")
        if url in fetched:
            return Event("skip", url, source, "visited")
        return Event("skip", url, source, "queued" if twin == url else "duplicate")

    def offer(worker: int, urls: Sequence[str], source: str | None) -> Iterator[Event]:
        for url in urls:
            if at_queue and (skipped := skip(worker, url, source)):
                yield skipped
            else:
                queue.append((url, source))
                yield Event("queue", url, source)

    yield from offer(0, start, None)
    fetches, is_resuming = 0, False
    while queue and fetches != limit:
        worker = fetches % settings.workers
        page, source = queue.pop()
        if not (at_queue or is_resuming) and (skipped := skip(worker, page, source)):
            yield skipped
            continue
        fetched.add(page)
        fetches, is_resuming = fetches + 1, False
        yield Event("fetch", page, source)
        has_crashed = fetches == settings.crash_after
        if has_crashed:
            # The page in flight was never marked done, so a queue that survives hands it out again.
            is_resuming = settings.queue_survives
            queue.crash(is_resuming, (page, source))
            memories.crash()
            yield Event("crash", page, None)
        else:
            yield from offer(worker, pages[page], page)
        if settings.forget and fetches == settings.forget_after:
            memories.forget(settings.forget)
            yield Event("forget", settings.forget, None)
        if has_crashed:
            yield from offer(0, start, None)
