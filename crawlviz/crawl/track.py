"""A method's track beside the log: its answer to each check, what that changed, and its memory."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise
from operator import not_
from typing import NamedTuple

import numpy as np

from crawlviz.crawl.log import NOBODY, Log, steps_where
from crawlviz.methods.memory import Kept, Memory
from crawlviz.methods.method import Flags, Method, Numbers
from crawlviz.methods.stores.fast_bits import found_taken

# An answer, judged against exact knowledge. "forgot" is a "new" for a URL that it had called new before.
VERDICTS = ("unasked", "new", "collision", "seen", "mistake", "forgot")
UNASKED, NEW, COLLISION, SEEN, MISTAKE, FORGOT = range(len(VERDICTS))
MEASURED_AT_EACH_URL_UP_TO = 5_000
GROWTH_BETWEEN_MEASURES = 0.02
OBJECTS_LOOKED_AT = 200_000  # About the work that looking inside may take while the checks grow e-fold.


class Figures(NamedTuple):
    bytes: int
    payload_bytes: float
    collisions: int
    false_positives: int


class Changes(NamedTuple):
    """From `step` on, `slot` holds `value`. In order of step."""

    step: Numbers
    slot: Numbers
    value: Numbers
    memory: Numbers | None = None  # Which worker's, if they may each have one.


@dataclass(frozen=True, eq=False)
class Track:
    method: Method  # Closed, so only for asking what it does with a URL.
    verdicts: Numbers  # For each step.
    mistakes: Numbers  # The steps of its false positives.
    collisions: Numbers  # Steps too, its false positives among them.
    measured: Numbers  # The steps at which `memory` was measured, from 0.
    memory: Sequence[Memory]
    sampled: bool  # Whether its memory may also have changed between those steps.
    changes: Changes  # A slot's value is the page that took it, or NOBODY once it is given up.
    work: Numbers | None = None  # For each step.
    slots: Numbers | None = None  # For each page, the slots that it takes or would take.
    causes: Mapping[int, str] = field(default_factory=dict)  # By step, why it called a URL new once more.
    exposed: Sequence[str] = ()  # The other URLs that it forgot along with the one removed.

    @property
    def total(self) -> Figures:
        return Figures(*self.memory[-1], self.collisions.size, self.mistakes.size)

    def holder(self, slot: int, step: int) -> int:
        """The page that last took the slot by that step, or NOBODY if the slot is free."""
        values = self.changes.value[(self.changes.slot == slot) & (self.changes.step <= step)]
        takers = values[values != NOBODY]
        return int(takers[-1]) if 2 * takers.size > values.size else NOBODY

    @property
    def slots_taken(self) -> int:
        """At the end, in any memory."""
        _, slots = np.unique(self.changes.slot, return_inverse=True)
        return int(np.count_nonzero(np.bincount(slots, np.where(self.changes.value == NOBODY, -1, 1))))


def final_figures(method: Method, checked: Sequence[str], fetched: Sequence[str]) -> Figures:
    """The `total` that the track of a method that never forgets would have, without a log."""
    seen, memory = _give(method, checked, [len(checked)])
    method.mark_done(fetched)
    return Figures(*memory[-1], int(np.sum(method.collisions(checked) | seen)), int(seen.sum()))


def track_first_checks(method: Method, log: Log) -> Track:
    """For a method that never forgets: ask it the first checks alone, and work the repeats out."""
    urls, firsts = log.checked, log.first_checks
    stops = np.fromiter(_measuring_stops(method, len(urls)), np.int64)
    refused, memory = _give(method, urls, stops.tolist())
    checked = log.page[firsts - 1]
    order = np.concatenate((checked, np.setdiff1d(np.arange(len(log.names)), checked, assume_unique=True)))
    rank = order.argsort()
    slots = method.slots([*urls, *(log.names[page] for page in order[len(urls) :].tolist())])
    own = np.sort(slots[: len(urls)])
    takes = ~found_taken(own)
    takes[:, 1:] &= own[:, 1:] != own[:, :-1]  # Two of a URL's hashes may name one bit.
    taker = takes.nonzero()[0]

    asked, is_first = rank[log.page[log.checks - 1]], np.isin(log.checks, firsts, kind="table")
    work = np.zeros(len(log), dtype=np.int64)
    work[log.checks - 1] = method.work(urls, asked, is_first.cumsum() - is_first)
    collisions = firsts[method.collisions(urls) | refused]
    return Track(
        method,
        *_judged(log, ~is_first | refused[asked], collisions),
        measured=np.concatenate(([0], firsts[stops - 1])),
        memory=memory,
        sampled=stops.size < len(urls) and method.view != "cells",
        changes=Changes(firsts[taker], own[takes], checked[taker]),
        work=work,
        slots=slots[rank],
    )


def _measuring_stops(method: Method, urls: int) -> Iterator[int]:
    """The numbers of URLs after which to measure. A bit array has one size."""
    done = 0
    while done < urls:
        growth = done * GROWTH_BETWEEN_MEASURES if urls > MEASURED_AT_EACH_URL_UP_TO else 1
        done = urls if method.view == "cells" else min(urls, done + max(1, int(growth)))
        yield done


def _give(method: Method, urls: Sequence[str], stops: Sequence[int]) -> tuple[Flags, list[Memory]]:
    """Its answers to distinct `urls`, and its memory at first and at each stop."""
    kept, seen = Kept(), list[bool]()
    memory = [method.memory(kept)]
    for first, end in pairwise([0, *stops]):
        seen += (answers := method.check_new(urls[first:end]))
        kept.add(list(compress(urls[first:end], map(not_, answers))))
        memory.append(method.memory(kept))
    return np.array(seen, dtype=np.bool_), memory


def _judged(log: Log, seen: Flags, collisions: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """The verdicts, mistakes and collisions of a method that gave these answers to the checks."""
    checks = log.checks
    told_at = log.first_of(checks[~seen])[log.page[checks - 1]]
    knew = (told_at > 0) & (told_at < checks)
    verdicts = np.full(len(log), UNASKED, dtype=np.int8)
    verdicts[checks - 1] = np.array([NEW, FORGOT, MISTAKE, SEEN], dtype=np.int8)[2 * seen + knew]
    verdicts[collisions[verdicts[collisions - 1] == NEW] - 1] = COLLISION
    mistakes = log.firsts(steps_where(verdicts == MISTAKE))
    return verdicts, mistakes, np.union1d(collisions, mistakes)  # type: ignore[return-value]


class Recorder:
    """For any method: asks it every check, and looks inside to see which pages it holds.

    Looking takes as long as the method is large, so a large one is looked at less and less often.
    """

    def __init__(self, method: Method, pages: Sequence[str]) -> None:
        self._method = method
        self._numbers = {name: number for number, name in enumerate(pages)}
        self._seen: list[bool] = []
        self._memory: dict[int, Memory] = {}  # By the number of checks made.
        self._changes: list[tuple[int, int, int]] = []
        self._rows: dict[str, int] = {}
        self._free_rows: list[int] = []
        self._look()

    def check(self, url: str) -> bool:
        self._seen.append(self._method.check(url))
        if len(self._seen) >= self._next_look:
            self._look()
        return self._seen[-1]

    def _look(self) -> None:
        checks, contents = len(self._seen), self._method.contents()
        self._memory[checks] = contents.memory
        self._next_look = checks + contents.objects * checks // OBJECTS_LOOKED_AT
        held = self._numbers.keys() & contents.strings
        for url in sorted(self._rows.keys() - held):
            self._changes.append((checks, self._rows[url], NOBODY))
            heapq.heappush(self._free_rows, self._rows.pop(url))
        for url in sorted(held - self._rows.keys(), key=self._numbers.__getitem__):
            self._rows[url] = heapq.heappop(self._free_rows) if self._free_rows else len(self._rows)
            self._changes.append((checks, self._rows[url], self._numbers[url]))

    def track(self, log: Log) -> Track:
        self._look()
        step_after = np.concatenate(([0], log.checks))  # That many checks.
        checks, rows, pages = np.array(self._changes, dtype=np.int64).reshape(-1, 3).T
        return Track(
            self._method,
            *_judged(log, np.array(self._seen, dtype=np.bool_), log.checks[:0]),
            measured=step_after[list(self._memory)],
            memory=list(self._memory.values()),
            sampled=len(self._memory) <= len(self._seen),
            changes=Changes(step_after[checks], rows, pages),
        )
