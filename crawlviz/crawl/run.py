"""A run: one crawl, what it lost, and what every method made of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from crawlviz.crawl.engine import Event, crawl, is_check
from crawlviz.crawl.outcome import Loss, Outcome, find_outcome
from crawlviz.crawl.settings import Settings
from crawlviz.crawl.watch import Watch, watch
from crawlviz.errors import InputError
from crawlviz.graph.model import LinkGraph, Pages, page_names
from crawlviz.graph.numbered import NumberedPages
from crawlviz.graph.reach import reach
from crawlviz.graph.spellings import merge_spellings, normalize_url
from crawlviz.graph.start import start_pages
from crawlviz.methods import DRIVERS, METHODS, NO_DEDUP, Sizes
from crawlviz.methods.bloom import BloomFilter

_FEWEST_HASHED_AHEAD = 5_000
Progress = Callable[[float, str], object]  # Hears the share done, and what is being done.


@dataclass(frozen=True)
class Recording:
    """How much of a crawl to keep step by step."""

    steps: int = 0
    urls: int = 0


FOR_PLAYER = Recording(steps=40_000, urls=5_000)  # All that the browser is sent.


@dataclass(frozen=True, eq=False)
class Run:
    graph: LinkGraph
    start: tuple[str, ...]
    settings: Settings
    sizes: Sizes
    outcome: Outcome
    unreachable: list[str]
    trace: list[Event]  # The recorded steps.
    watches: dict[str, Watch]
    not_run: dict[str, str]  # Method, and why.
    losses: dict[str, Loss]  # Method, and what it would lose if it drove.
    merged: dict[str, list[str]]  # Each page that stands for several spellings, and those spellings.

    @property
    def loss(self) -> Loss:
        return self.losses.get(self.settings.method, Loss([], {}))

    @property
    def reachable(self) -> int:
        return len(self.graph.pages) - len(self.unreachable)

    def events(self) -> Iterator[Event]:
        """Every step, recorded or not."""
        return _events(self.graph.pages, self.start, self.settings, self.sizes)

    def as_data(self, events: bool = False) -> dict[str, Any]:
        """The run as plain data, as `crawlviz run --json` prints it."""
        data = {
            "pages": len(self.graph.pages),
            "links": self.graph.link_count,
            "start": list(self.start),
            "settings": {**vars(self.settings), **vars(self.sizes)},
            "finished": not self.outcome.still_queued,
            "peak_queue": self.outcome.peak_queue,
            "fetched": self.outcome.fetched,
            "false_positives": self.outcome.false_positives,
            "cut_off": [page for page in self.graph.pages if page in self.loss.cut_off],
            "unreachable": self.unreachable,
            "merged": self.merged,
            "methods": {name: self._method_data(name) for name in METHODS},
        }
        if events:
            data["events"] = [
                {"kind": kind, "url": url, "from": source} | ({"reason": reason} if reason else {})
                for kind, url, source, reason in self.events()
            ]
        return data

    def _method_data(self, name: str) -> dict[str, object]:
        if name in self.not_run:
            return {"not_run": self.not_run[name]}
        return {**self.watches[name].total._asdict(), "pages_lost": len(self.losses[name])}


def run_crawl(
    graph: LinkGraph,
    settings: Settings,
    start: Iterable[str] = (),
    recording: Recording = Recording(),
    progress: Progress = lambda *_: None,
) -> Run:
    """Crawl `graph` with the driver named in `settings`, and let every method watch."""
    progress(0, "Crawling")
    merged: dict[str, list[str]] = {}
    if settings.normalize:
        graph, merged = merge_spellings(graph)
        start = dict.fromkeys(map(normalize_url, page_names(start)))
    pages = graph.pages
    start = start_pages(graph, start)
    reachable: set[str] = set()
    reach(pages, start, reachable)
    sizes = settings.sizes(len(reachable))
    not_run = {name: why for name, kind in METHODS.items() if (why := kind.why_not_run(len(reachable)))}
    if settings.method in not_run:
        raise InputError(f"The {settings.method} method can't drive this crawl: {not_run[settings.method]}.")

    outcome = _drive(pages, start, settings, sizes)
    trace = _record(_events(pages, start, settings, sizes), recording)
    recorded_checks = [event.url for event in trace if is_check(event, settings)]
    watches, losses = {}, {}
    for done, (name, kind) in enumerate(METHODS.items(), 1):
        if name in not_run:
            continue
        progress(done / (len(METHODS) + 1), f"Measuring: {kind.title}")
        with kind.make(sizes) as method:
            watches[name] = watch(method, recorded_checks, outcome.checked, outcome.fetched)
        # A method that agreed with the driver at every check would have made the same crawl.
        same_crawl = watches[name].refused == outcome.false_positives and settings.method != NO_DEDUP
        if kind.exact:
            losses[name] = Loss([], {})
        else:
            own = outcome if same_crawl else _drive(pages, start, replace(settings, method=name), sizes)
            losses[name] = Loss.of(pages, own)
    unreachable = [page for page in pages if page not in reachable]
    return Run(graph, start, settings, sizes, outcome, unreachable, trace, watches, not_run, losses, merged)


def _drive(pages: Pages, start: tuple[str, ...], settings: Settings, sizes: Sizes) -> Outcome:
    goes_by_levels = (settings.order, settings.check_at, settings.fetch_limit) == ("bfs", "queue", None)
    if goes_by_levels and isinstance(pages, NumberedPages):
        from crawlviz.crawl.levels import outcome_by_levels

        with DRIVERS[settings.method].make(sizes) as driver:
            if outcome := outcome_by_levels(pages.numbering, start, driver):
                return outcome
    with DRIVERS[settings.method].make(sizes) as driver:
        if isinstance(driver, BloomFilter) and len(pages) >= _FEWEST_HASHED_AHEAD:
            from crawlviz.methods.ahead import HashedAhead  # It needs numpy, which is slow to import.

            return find_outcome(pages, start, HashedAhead(driver, list(pages)).check, settings)
        return find_outcome(pages, start, driver.check, settings)


def _events(pages: Pages, start: tuple[str, ...], settings: Settings, sizes: Sizes) -> Iterator[Event]:
    with DRIVERS[settings.method].make(sizes) as driver:
        yield from crawl(pages, start, driver, settings)


def _record(events: Iterator[Event], recording: Recording) -> list[Event]:
    trace = []
    urls = set()
    for event in islice(events, recording.steps):
        urls.add(event.url)
        if len(urls) > recording.urls:
            break
        trace.append(event)
    return trace
