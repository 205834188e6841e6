"""Moments: steps found by what happens at them, and the facts about one such step."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

from crawlviz.crawl.engine import Event
from crawlviz.lessons.analysis import Study
from crawlviz.lessons.language import Value
from crawlviz.lessons.model import Statement
from crawlviz.methods.hash_table import FIRST_BUCKETS
from crawlviz.methods.hashing import first_position

Finder = Callable[[Study, str], Iterable[int]]  # Given a method's name, the steps in order.


def _events(kind: str, reason: str | None = None) -> Finder:
    return lambda study, _: (
        step
        for step, event in enumerate(study.run.trace, 1)
        if event.kind == kind and reason in (None, event.reason)
    )


def _refetches(study: Study, _: str) -> Iterable[int]:
    fetched = set()
    for step, event in enumerate(study.run.trace, 1):
        if event.kind == "fetch":
            if event.url in fetched:
                yield step
            fetched.add(event.url)


def _first_checks(collisions: int, false_positives: int) -> Finder:
    """First checks that add just this much to a method's two counts."""

    def find(study: Study, method: str) -> Iterable[int]:
        if watch := study.run.watches.get(method):
            for step, earlier in study.first_checks.items():
                before, after = watch.history[earlier : earlier + 2]
                added = after.collisions - before.collisions, after.false_positives - before.false_positives
                if added == (collisions, false_positives):
                    yield step

    return find


def _hardest(study: Study, method: str) -> Iterable[int]:
    watch = study.run.watches.get(method)
    if not (watch and study.fully_recorded):
        return []
    most = max(watch.work, default=0)
    return [step for step, earlier in study.checks.items() if watch.work[earlier] == most]


def _peaks(study: Study, _: str) -> Iterable[int]:
    lengths, peak = study.queue_lengths, study.run.outcome.peak_queue
    return (step for step in range(1, len(lengths)) if lengths[step - 1] < lengths[step] == peak)


MOMENTS: dict[str, Finder] = {
    "queue": _events("queue"),
    "fetch": _events("fetch"),
    "refetch": _refetches,
    "skip": _events("skip"),
    "skip_visited": _events("skip", "visited"),
    "skip_queued": _events("skip", "queued"),
    "skip_mistaken": _events("skip", "false_positive"),
    "stored": _first_checks(collisions=0, false_positives=0),
    "collision": _first_checks(collisions=1, false_positives=0),
    "false_positive": _first_checks(collisions=1, false_positives=1),
    "hardest": _hardest,
    "peak": _peaks,
    "end": lambda study, _: [len(study.run.trace)] if study.fully_recorded and study.run.trace else [],
}


@dataclass(frozen=True)
class Moment:
    study: Study
    step: int
    method: str

    @property
    def event(self) -> Event:
        return self.study.run.trace[self.step - 1]

    def count_so_far(self, kind: str, url: str | None = None) -> int:
        events = self.study.run.trace[: self.step]
        return sum(event.kind == kind and url in (None, event.url) for event in events)

    @cached_property
    def checked_so_far(self) -> list[str]:
        return self.study.run.outcome.checked[: sum(step <= self.step for step in self.study.first_checks)]

    @cached_property
    def owners(self) -> dict[Hashable, str]:
        """The page's bits or fingerprint, each with the URL that took it first. Empty until it is checked."""
        if self.method not in ("bitmap", "bloom", "md5") or self.event.url not in self.checked_so_far:
            return {}
        owners = self.study.owners(self.method)[self.event.url]
        return {place: url for place, url in owners.items() if url}

    def bits(self, only_shared: bool = False) -> Value:
        owned = self.owners.items()
        bits = [
            bit for bit, url in owned if isinstance(bit, int) and not (only_shared and url == self.event.url)
        ]
        return [str(bit) for bit in sorted(bits)] or None

    def bucket(self, url: str) -> int:
        buckets = FIRST_BUCKETS
        while buckets < len(self.checked_so_far):
            buckets *= 2
        return first_position(url, buckets, self.study.run.sizes.hash_seed)

    @cached_property
    def culprits(self) -> list[str] | None:
        """The other pages that hold this page's bits, fingerprint or bucket."""
        others: Iterable[str] = self.owners.values()
        if self.method == "hashtable":
            bucket = self.bucket(self.event.url)
            others = (url for url in self.checked_so_far if self.bucket(url) == bucket)
        return self.study.labels(url for url in dict.fromkeys(others) if url != self.event.url) or None

    def work(self) -> int | None:
        watch, earlier = self.study.run.watches.get(self.method), self.study.checks.get(self.step)
        return watch.work[earlier] if watch and earlier is not None else None

    def behind(self) -> list[str]:
        cut_off = self.study.run.loss.cut_off
        return self.study.labels(page for page, cause in cut_off.items() if cause == self.event.url)

    def fingerprint(self) -> str | None:
        return next((place.hex() for place in self.owners if isinstance(place, bytes)), None)


STEP_FACTS: dict[str, Callable[[Moment], Value]] = {
    "step": lambda m: m.step,
    "page": lambda m: m.study.label(m.event.url),
    "source": lambda m: m.event.source and m.study.label(m.event.source),
    "page_bytes": lambda m: len(m.event.url.encode()),
    "page_links": lambda m: m.study.labels(m.study.run.graph.pages[m.event.url]),
    "times_fetched": lambda m: m.count_so_far("fetch", m.event.url),
    "times_queued": lambda m: m.count_so_far("queue", m.event.url),
    "fetches_so_far": lambda m: m.count_so_far("fetch"),
    "urls_so_far": lambda m: len(m.checked_so_far),
    "waiting": lambda m: m.study.queue_lengths[m.step],
    "work_now": Moment.work,
    "bits": Moment.bits,
    "shared_bits": lambda m: m.bits(only_shared=True),
    "fingerprint": Moment.fingerprint,
    "bucket": lambda m: m.bucket(m.event.url),
    "culprits": lambda m: m.culprits,
    "behind": Moment.behind,
    "mistaken": lambda m: m.event.reason == "false_positive",
}


def find_moment(study: Study, statement: Statement) -> Moment | None:
    """The step that a statement is about, if it happens in this run."""
    if statement.at is None:
        return None
    method = statement.method or study.run.settings.method
    steps = list(MOMENTS[statement.at](study, method))
    if page := statement.page:
        steps = [step for step in steps if study.is_named(study.run.trace[step - 1].url, page)]
    if abs(statement.nth) > len(steps):
        return None
    return Moment(study, steps[statement.nth - 1 if statement.nth > 0 else statement.nth], method)
