"""A run: one crawl, what it lost, and what every method made of it."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from crawlviz.crawl.fast import find_outcome, log_of
from crawlviz.crawl.log import Log, Outcome, record
from crawlviz.crawl.settings import Settings
from crawlviz.crawl.track import Figures, Recorder, Track, final_figures, track_first_checks
from crawlviz.errors import InputError
from crawlviz.graph.model import LinkGraph, Pages, page_names
from crawlviz.graph.numbered import NumberedPages
from crawlviz.graph.reach import cut_off_by, reach
from crawlviz.graph.spellings import merge_spellings, normalize_url
from crawlviz.graph.start import start_pages
from crawlviz.messages import say
from crawlviz.methods import Sizes

Progress = Callable[[float, str], object]  # Hears the share done, and what is being done.


@dataclass(frozen=True)
class Loss:
    """The pages that a crawl loses by its driver's mistakes."""

    false_positives: list[str]
    cut_off: dict[str, str]  # Each page, and the false positive that closed its last way in.

    @classmethod
    def of(cls, pages: Pages, outcome: Outcome) -> "Loss":
        return cls(outcome.refused, cut_off_by(pages, outcome.fetched, outcome.still_queued, outcome.refused))

    def __len__(self) -> int:
        return len(self.false_positives) + len(self.cut_off)


class Run:
    """Crawls `graph` with the driver named in `settings`. What isn't asked for is never worked out."""

    def __init__(self, graph: LinkGraph, settings: Settings, start: Iterable[str] = ()) -> None:
        self.merged: dict[str, list[str]] = {}  # Each page that stands for several spellings, and those.
        if settings.normalize:
            graph, self.merged = merge_spellings(graph)
            start = dict.fromkeys(map(normalize_url, page_names(start)))
        self.graph, self.settings, self.start = graph, settings, start_pages(graph, start)
        reached: set[str] = set()
        self.reachable = len(reach(graph.pages, self.start, reached))
        self.unreachable = [page for page in graph.pages if page not in reached]
        self.sizes: Sizes = settings.sizes(self.reachable)
        whys = {name: kind.why_not_run(self.reachable) for name, kind in settings.methods.items()}
        self.not_run = {name: why for name, why in whys.items() if why}
        self.watchers = {name: settings.methods[name] for name, why in whys.items() if not why}
        if why := self.not_run.get(settings.method):
            raise InputError(say("run.cannot_drive", method=settings.method, why=why))
        self._tracks: dict[str, Track] = {}
        self._figures: dict[str, Figures] = {}
        self._losses: dict[str, Loss] = {}

    @cached_property
    def log(self) -> Log:
        pages, kind = self.graph.pages, self.settings.driver
        if isinstance(pages, NumberedPages) and self.settings.check_at == "queue" and not kind.forgets:
            return log_of(pages.numbering, self.start, self.outcome)
        with kind.sized(self.sizes) as driver:
            if not kind.forgets:
                return record(pages, self.start, _asked_once(driver.check), self.settings)
            # Recorded as it drives, since a method that evicts at random wouldn't answer alike again.
            recorder = Recorder(driver, list(pages))
            log = record(pages, self.start, recorder.check, self.settings)
            self._tracks[kind.name] = recorder.track(log)
            return log

    @cached_property
    def outcome(self) -> Outcome:
        if self.settings.driver.forgets:
            return self.log.outcome()
        return find_outcome(self.graph.pages, self.start, self.settings, self.sizes)

    @property
    def loss(self) -> Loss:
        return self.loss_of(self.settings.method)

    def loss_of(self, name: str) -> Loss:
        """What the method would lose if it drove."""
        if name not in self._losses:
            is_exact = self.settings.drivers[name].exact
            self._losses[name] = (
                Loss([], {}) if is_exact else Loss.of(self.graph.pages, self._driven_by(name))
            )
        return self._losses[name]

    def _driven_by(self, name: str) -> Outcome:
        pages, settings = self.graph.pages, replace(self.settings, method=name)
        if name == self.settings.method:
            return self.outcome
        if settings.driver.forgets:
            with settings.driver.sized(self.sizes) as driver:
                return record(pages, self.start, driver.check, settings).outcome()
        # A method that never erred while it watched a faultless crawl would have made that same crawl.
        is_faultless = not (self.settings.driver.forgets or self.outcome.refused)
        if is_faultless and not self.figures(name).false_positives:
            return self.outcome
        return find_outcome(pages, self.start, settings, self.sizes)

    def track(self, name: str) -> Track:
        log, kind = self.log, self.watchers[name]
        if name not in self._tracks:
            with kind.sized(self.sizes) as method:
                if kind.forgets:
                    recorder = Recorder(method, log.names)
                    for url in log.names_at(log.checks):
                        recorder.check(url)
                    self._tracks[name] = recorder.track(log)
                else:
                    self._tracks[name] = track_first_checks(method, log)
        return self._tracks[name]

    def figures(self, name: str) -> Figures:
        if name in self._tracks or self.watchers[name].forgets:
            return self.track(name).total
        if name not in self._figures:
            with self.watchers[name].sized(self.sizes) as method:
                self._figures[name] = final_figures(method, self.outcome.checked, self.outcome.fetched)
        return self._figures[name]

    def watch(self, progress: Progress, step_by_step: bool = False, later: Container[str] = ()) -> "Run":
        """Work out the methods now, so that progress shows and a fault is raised here."""
        for done, (name, kind) in enumerate(self.watchers.items()):
            if name in later:
                continue
            progress(done / len(self.watchers), say("run.measuring", method=kind.label()))
            (self.track if step_by_step else self.figures)(name)
            self.loss_of(name)
        return self

    def as_data(self, events: bool = False) -> dict[str, Any]:
        """The run as plain data, as `crawlviz run --json` prints it."""
        data = {
            "pages": len(self.graph.pages),
            "links": self.graph.link_count,
            "start": list(self.start),
            "settings": {**self.settings.as_data(), **vars(self.sizes)},
            "finished": not self.outcome.still_queued,
            "peak_queue": self.outcome.peak_queue,
            "fetched": self.outcome.fetched,
            "false_positives": self.outcome.false_positives,
            "cut_off": list(filter(self.loss.cut_off.__contains__, self.graph.pages)),
            "unreachable": self.unreachable,
            "merged": self.merged,
            "unrequested": self.graph.unrequested,
            "methods": {name: self._method_data(name) for name in self.settings.methods},
        }
        if events:
            data["events"] = [
                {"kind": kind, "url": url, "from": source} | ({"reason": reason} if reason else {})
                for kind, url, source, reason in self.log.events()
            ]
        return data

    def _method_data(self, name: str) -> dict[str, object]:
        if name in self.not_run:
            return {"not_run": self.not_run[name]}
        return {**self.figures(name)._asdict(), "pages_lost": len(self.loss_of(name))}


def _asked_once(check: Callable[[str], bool]) -> Callable[[str], bool]:
    """The `check` of a method that never forgets, spared the repeats."""
    asked: set[str] = set()

    def seen_before(url: str) -> bool:
        if url in asked:
            return True
        asked.add(url)
        return check(url)

    return seen_before
