"""A run: one crawl, what it lost, and what every method made of it."""

from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from crawlviz.crawl.fast import find_outcome, log_of
from crawlviz.crawl.log import Log, Outcome, record, record_mishaps
from crawlviz.crawl.loss import Loss, refetch_causes
from crawlviz.crawl.memories import Memories
from crawlviz.crawl.settings import Settings
from crawlviz.crawl.track import Figures, Recorder, Track, final_figures, track_first_checks
from crawlviz.errors import InputError
from crawlviz.graph.model import LinkGraph, page_names
from crawlviz.graph.numbered import NumberedPages
from crawlviz.graph.reach import reach
from crawlviz.graph.spellings import merge_spellings, normalize_url
from crawlviz.graph.start import start_pages
from crawlviz.messages import say
from crawlviz.methods import Kind, Sizes, UrlSet

Progress = Callable[[float, str], object]  # Hears the share done, and what is being done.
MOST_SLOTS_DRAWN = 640  # One by one, as in the player's track.js.


class Run:
    """Crawls `graph` with the driver named in `settings`. What isn't asked for is never worked out."""

    def __init__(
        self, graph: LinkGraph, settings: Settings, start: Iterable[str] = (), is_whole: bool = True
    ) -> None:
        self.merged: dict[str, list[str]] = {}  # Each page that stands for several spellings, and those.
        if settings.normalize:
            graph, self.merged = merge_spellings(graph)
            start = dict.fromkeys(map(normalize_url, page_names(start)))
            settings = replace(settings, forget=settings.forget and normalize_url(settings.forget))
        self.graph, self.settings, self.start = graph, settings, start_pages(graph, start)
        reached: set[str] = set()
        self.reachable = len(reach(graph.pages, self.start, reached))
        self.unreachable = [page for page in graph.pages if page not in reached]
        self.sizes: Sizes = settings.sizes(self.reachable)
        whys = {name: kind.why_not_run(self.reachable) for name, kind in settings.methods.items()}
        if settings.forget:
            whys |= {
                name: say("mishap.no_removal")
                for name, kind in settings.methods.items()
                if not kind.can_forget()
            }
        self.not_run = {name: why for name, why in whys.items() if why}
        self.watchers = {name: settings.methods[name] for name, why in whys.items() if not why}
        if why := self.not_run.get(settings.method):
            raise InputError(say("run.cannot_drive", method=settings.method, why=why))
        self._tracks: dict[str, Track] = {}
        self._figures: dict[str, Figures] = {}
        self._losses: dict[str, Loss] = {}
        self._outcomes: dict[object, Outcome] = {}
        if is_whole:  # The opening of a longer run may end before its mishaps.
            self._require_mishaps_to_happen()

    def _require_mishaps_to_happen(self) -> None:
        settings = self.settings
        if settings.forget and settings.forget not in self.graph.pages:
            raise InputError(say("mishap.unknown_page", page=settings.forget))
        for mishap, after in (("crash", settings.crash_after), ("forget", settings.forget_after)):
            if after and after > (fetches := len(self.outcome.fetched)):
                raise InputError(say(f"mishap.{mishap}_too_late", after=after, fetches=fetches))

    @cached_property
    def log(self) -> Log:
        pages, kind = self.graph.pages, self.settings.driver
        if self.settings.has_mishap:
            with self._memories(kind, self.settings) as memories:
                log = record_mishaps(pages, self.start, memories, self.settings)
                self._tracks[kind.name] = memories.track(log)
            return log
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
        if self.settings.driver.forgets or self.settings.has_mishap:
            return self.log.outcome()
        return find_outcome(self.graph.pages, self.start, self.settings, self.sizes)

    @property
    def loss(self) -> Loss:
        return self.loss_of(self.settings.method)

    def loss_of(self, name: str) -> Loss:
        """What the method would lose if it drove."""
        if name not in self._losses:
            is_exact = self.settings.drivers[name].exact and not self.settings.crash_after
            self._losses[name] = (
                Loss([], {}) if is_exact else Loss.of(self.graph.pages, self._driven_by(name))
            )
        return self._losses[name]

    def _driven_by(self, name: str) -> Outcome:
        pages, settings = self.graph.pages, replace(self.settings, method=name)
        if name == self.settings.method:
            return self.outcome
        if settings.has_mishap:
            return self.outcome_with(settings)
        if settings.driver.forgets:
            with settings.driver.sized(self.sizes) as driver:
                return record(pages, self.start, driver.check, settings).outcome()
        # A method that never erred while it watched a faultless crawl would have made that same crawl.
        is_faultless = not (self.settings.driver.forgets or self.outcome.refused)
        if is_faultless and not self.figures(name).false_positives:
            return self.outcome
        return find_outcome(pages, self.start, settings, self.sizes)

    def outcome_with(self, settings: Settings) -> Outcome:
        """Of another crawl of this graph, with these sizes. A mishap that would come after its end doesn't happen."""
        kind = settings.driver
        is_alike = (
            kind.exact and not kind.forgets
        )  # All such methods crawl alike, and the set does it soonest.
        key = (
            replace(settings, method=UrlSet.name, survives=settings.survives or kind.survives)
            if is_alike
            else settings
        )
        if key not in self._outcomes:
            with self._memories(key.driver, key) as memories:
                self._outcomes[key] = record_mishaps(self.graph.pages, self.start, memories, key).outcome()
        return self._outcomes[key]

    def _memories(self, kind: Kind, settings: Settings) -> Memories:
        return Memories(kind, self.sizes, settings, list(self.graph.pages))

    @cached_property
    def refetched(self) -> dict[str, str]:
        """Each page fetched more than once, in order of its second fetch, with one of `REFETCH_CAUSES`."""
        kind = self.settings.driver
        if not (kind.forgets or self.settings.has_mishap):
            return {}
        log = self.log
        causes = self._tracks[kind.name].causes
        return refetch_causes(
            log, causes, "no_memory" if not kind.remembers else "forgot" if kind.forgets else "crash"
        )

    def track(self, name: str) -> Track:
        log, kind = self.log, self.watchers[name]
        if name not in self._tracks and (self.settings.has_mishap or self._has_counters_drawn(kind)):
            with self._memories(kind, self.settings) as memories:
                self._tracks[name] = memories.watch(log).track(log)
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

    def _has_counters_drawn(self, kind: Kind) -> bool:
        """The quick track knows only whether a slot is taken, which is all that is drawn of a larger array."""
        return kind.slot_counts_to > 1 and (kind.shape(self.sizes) or (0, 0))[0] <= MOST_SLOTS_DRAWN

    def figures(self, name: str) -> Figures:
        if name in self._tracks or self.watchers[name].forgets or self.settings.has_mishap:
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
        data: dict[str, Any] = {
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
            "refetched": list(self.refetched),
            "lost": []
            if self.outcome.still_queued
            else list(filter({*self.loss.pages}.__contains__, self.graph.pages)),
            "merged": self.merged,
            "unrequested": self.graph.unrequested,
            "methods": {name: self._method_data(name) for name in self.settings.methods},
        }
        if events:
            data["events"] = [
                {"kind": kind, "url": url, "from": source} | ({"reason": reason} if reason else {})
                for kind, url, source, reason in self.log.events()
            ]
            if self.settings.workers > 1:
                for turn, step in enumerate(self.log.fetches.tolist()):
                    data["events"][step - 1]["worker"] = turn % self.settings.workers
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
