"""A run: one crawl, what it lost, and what every method made of it."""

from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from crawlviz.crawl.fast import find_outcome, log_of
from crawlviz.crawl.keys import Keys, keys_of, one_for_each_key, ruled_out
from crawlviz.crawl.log import Log, Outcome, record, record_mishaps
from crawlviz.crawl.loss import Loss, refetch_causes
from crawlviz.crawl.memories import Memories
from crawlviz.crawl.settings import Settings
from crawlviz.crawl.track import UNASKED, Figures, Recorder, Track, final_figures, track_first_checks
from crawlviz.errors import InputError
from crawlviz.graph.model import LinkGraph, page_names
from crawlviz.graph.numbered import NumberedPages
from crawlviz.graph.reach import reach
from crawlviz.graph.spellings import merge_spellings, normalize_url
from crawlviz.graph.start import start_pages
from crawlviz.messages import say
from crawlviz.methods import Kind, Sizes, UrlSet
from crawlviz.methods.memory import Kept

Progress = Callable[[float, str], object]  # Hears the share done, and what is being done.
MOST_SLOTS_DRAWN = 640  # One by one, as in the player's track.js.


class Run:
    """Crawls `graph` with the method in use, here called the driver. What isn't asked for is never worked out."""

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
        self.watchers = {name: kind for name, kind in settings.methods.items() if name not in self.not_run}
        if why := self.not_run.get(settings.method):
            raise InputError(say("run.cannot_drive", method=settings.method, why=why))
        self._tracks: dict[str, Track] = {}
        self._figures: dict[str, Figures] = {}
        self._losses: dict[str, Loss] = {}
        self._outcomes: dict[Settings, Outcome] = {}
        if is_whole:  # The opening of a longer run may end before its mishaps.
            self._require_mishaps_to_happen()

    @property
    def not_run(self) -> dict[str, str]:
        """Each method that can't take this run, and why."""
        forgets, methods = self.settings.forget, self.settings.methods
        whys = {name: kind.why_not_run(self.reachable) for name, kind in methods.items()}
        whys |= {
            name: say("mishap.no_removal")
            for name, kind in methods.items()
            if forgets and not kind.can_forget()
        }
        return {name: why for name, why in whys.items() if why}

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
        if not self.settings.is_plain:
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
        if self.settings.driver.forgets or not self.settings.is_plain:
            return self.log.outcome()
        return find_outcome(self.graph.pages, self.start, self.settings, self.sizes)

    @property
    def loss(self) -> Loss:
        return self.loss_of(self.settings.method)

    def loss_of(self, name: str) -> Loss:
        """What the method would lose if it drove."""
        name = self._first_alike(name)
        if name not in self._losses:
            is_exact = self.settings.drivers[name].exact and not self.settings.crash_after
            self._losses[name] = Loss([], {}) if is_exact else self.loss_in(self._driven_by(name))
        return self._losses[name]

    def _first_alike(self, name: str) -> str:
        """In a plain crawl, arrays of one shape give the same answers, so only the first is asked."""
        kind = self.settings.drivers[name]
        if kind.view != "cells" or not self.settings.is_plain:
            return name
        arrays = {
            each: other.shape(self.sizes) for each, other in self.watchers.items() if other.view == "cells"
        }
        return next(each for each, shape in arrays.items() if shape == arrays[name])

    def loss_in(self, outcome: Outcome) -> Loss:
        """A URL whose key is fetched under another name is not lost, and nor is a trap."""
        pages = self.graph.pages
        if self.settings.url_rules:
            pages, outcome = one_for_each_key(pages, outcome, self.keys)
        return Loss.of(pages, outcome)

    @cached_property
    def keys(self) -> Keys:
        return keys_of(self.graph, self.settings.url_rules)

    @cached_property
    def ruled_out(self) -> list[str]:
        """A URL for each distinct page that the rules would hide from a faultless crawl, and hide from this one."""
        if not (self.settings.url_rules and self.graph.content) or self.outcome.still_queued:
            return []
        faultless = replace(self.settings.without_mishaps(), method=UrlSet.name, max_fetches=None)
        not_hidden = [*self.outcome_with(faultless).fetched, *self.outcome.fetched, *self.loss.pages]
        return ruled_out(self.graph, self.start, self.keys, not_hidden)

    def _driven_by(self, name: str) -> Outcome:
        pages, settings = self.graph.pages, replace(self.settings, method=name)
        if name == self.settings.method:
            return self.outcome
        if not settings.is_plain:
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
        if kind.exact and not kind.forgets:  # All such methods crawl alike, and the set does it soonest.
            settings = replace(settings, method=UrlSet.name, survives=settings.survives or kind.survives)
        if settings not in self._outcomes:
            with self._memories(settings.driver, settings) as memories:
                log = record_mishaps(self.graph.pages, self.start, memories, settings)
                self._outcomes[settings] = log.outcome()
        return self._outcomes[settings]

    def _memories(self, kind: Kind, settings: Settings) -> Memories:
        return Memories(kind, self.sizes, settings, self.keys)

    @cached_property
    def refetched(self) -> dict[str, str]:
        """Each page fetched more than once, in order of its second fetch, with one of `REFETCH_CAUSES`."""
        kind = self.settings.driver
        if not (kind.forgets or self.settings.has_mishap):
            return {}
        log = self.log
        causes = self._tracks[kind.name].causes
        otherwise = "no_memory" if not kind.remembers else "forgot" if kind.forgets else "crash"
        return refetch_causes(log, causes, otherwise)

    def track(self, name: str) -> Track:
        log, kind = self.log, self.watchers[name]
        if name not in self._tracks and (not self.settings.is_plain or self._has_counters_drawn(kind)):
            with self._memories(kind, self.settings) as memories:
                track = memories.watch(log).track(log)
            _, hashes = kind.shape(self.sizes) or (0, 0)
            work = hashes * (track.verdicts != UNASKED) if kind.view == "cells" else None
            self._tracks[name] = replace(track, work=work)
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
        if name in self._tracks or self.watchers[name].forgets or not self.settings.is_plain:
            return self.track(name).total
        if name not in self._figures:
            with self.watchers[name].sized(self.sizes) as method:
                if (alike := self._first_alike(name)) == name:
                    self._figures[name] = final_figures(method, self.outcome.checked, self.outcome.fetched)
                else:
                    self._figures[name] = Figures(*method.memory(Kept()), *self.figures(alike)[2:])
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
        outcome, pages = self.outcome, self.graph.pages
        lost = set() if outcome.still_queued else {*self.loss.pages, *self.ruled_out}
        data: dict[str, Any] = {
            "pages": len(pages),
            "links": self.graph.link_count,
            "start": list(self.start),
            "settings": {**self.settings.as_data(), **vars(self.sizes)},
            "finished": not outcome.still_queued,
            "peak_queue": outcome.peak_queue,
            "fetched": outcome.fetched,
            "false_positives": outcome.false_positives,
            "cut_off": list(filter(self.loss.cut_off.__contains__, pages)),
            "unreachable": self.unreachable,
            "refetched": list(self.refetched),
            "lost": list(filter(lost.__contains__, pages)),
            "ruled_out": self.ruled_out,
            "merged": self.merged,
            "unrequested": self.graph.unrequested,
            "methods": {name: self._method_data(name) for name in self.settings.methods},
        }
        return data | ({"events": self._events_data()} if events else {})

    def _events_data(self) -> list[dict[str, object]]:
        events: list[dict[str, object]] = [
            {"kind": kind, "url": url, "from": source} | ({"reason": reason} if reason else {})
            for kind, url, source, reason in self.log.events()
        ]
        for turn, step in enumerate(self.log.fetches.tolist() if self.settings.workers > 1 else ()):
            events[step - 1]["worker"] = turn % self.settings.workers
        for step in self.log.checks.tolist() if self.settings.url_rules else ():
            events[step - 1]["key"] = self.keys[str(events[step - 1]["url"])]
        return events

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
