"""A method through a run with mishaps: a memory for each worker that has its own, and a record of what each does."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Self

import numpy as np

from crawlviz.crawl.log import CRASH, FORGET, NOBODY, Log
from crawlviz.crawl.settings import Settings
from crawlviz.crawl.track import COLLISION, FORGOT, MISTAKE, NEW, SEEN, UNASKED, Changes, Track
from crawlviz.methods import Kind, Sizes
from crawlviz.methods.memory import Kept, Memory
from crawlviz.methods.method import Numbers


class _Memory:
    """One instance of the method, and exact knowledge of what it was told."""

    def __init__(self, kind: Kind, sizes: Sizes) -> None:
        self.method, self.kept = kind.sized(sizes), Kept()
        self.held: set[str] = set()
        self.settled: set[str] = set()  # URLs to which it is sure to say "seen", which spares a scan.
        self.holders: defaultdict[int, list[str]] = defaultdict(list)  # Of each slot.
        self.rows: dict[str, int] = {}
        self.rows_used = 0
        self.size = self.method.memory(self.kept)


class Memories:
    """Times count what it has been told: checks, a crash and a removal."""

    def __init__(self, kind: Kind, sizes: Sizes, settings: Settings, names: Sequence[str]) -> None:
        self._kind, self._sizes, self._settings = kind, sizes, settings
        self._each = [_Memory(kind, sizes) for _ in range(settings.memories)]
        self._numbers = {name: number for number, name in enumerate(names)}
        self._slots = None if kind.exact or kind.forgets else self._each[0].method.slots(names)
        self._verdicts: list[int] = []
        self._changes: list[tuple[int, int, int, int]] = []
        self._measures: dict[int, Memory] = {}
        self._ever_new: set[str] = set()
        self._lost_by: list[dict[str, str]] = [{} for _ in self._each]  # Why each URL is no longer held.
        self._causes: dict[int, str] = {}
        self._exposed: dict[str, None] = {}
        self._measure()

    def holds(self, worker: int, url: str) -> bool:
        return url in self._each[worker % len(self._each)].held

    def check(self, worker: int, url: str) -> bool:
        which = worker % len(self._each)
        memory, kind = self._each[which], self._kind
        if url in memory.settled:
            seen = True
        elif kind.forgets:
            seen = memory.method.check(url)
        else:
            seen = memory.method.check_new([url])[0] if kind.exact else memory.method.check(url)
            memory.settled.add(url)
        knew = url in memory.held
        self._verdicts.append((SEEN if knew else MISTAKE) if seen else FORGOT if knew else NEW)
        if not seen:
            self._add(which, url)
        return seen

    def _add(self, which: int, url: str) -> None:
        memory = self._each[which]
        if url in self._ever_new:
            lapse = "cleared" if not self._kind.forgets else "forgot" if self._kind.remembers else "no_memory"
            self._causes[len(self._verdicts)] = (
                lapse if url in memory.held else self._lost_by[which].get(url, "worker")
            )
        self._ever_new.add(url)
        memory.held.add(url)
        memory.kept.add([url])
        if self._slots is None and url not in memory.rows:
            memory.rows[url], memory.rows_used = memory.rows_used, memory.rows_used + 1
        slots = self._slots_of(memory, url)
        has_company = any(holder != url for slot in slots for holder in memory.holders[slot])
        if self._verdicts[-1] == NEW and (has_company or memory.method.shares_a_bucket(url)):
            self._verdicts[-1] = COLLISION
        for slot in slots:
            if len(memory.holders[slot]) < self._kind.slot_counts_to:
                memory.holders[slot].append(url)
                self._note(which, slot, self._numbers[url])
        self._measure(memory)

    def crash(self) -> None:
        self._verdicts.append(UNASKED)
        for which, memory in enumerate([] if self._settings.memory_survives else self._each):
            for slot, holders in memory.holders.items():
                for _ in holders:
                    self._note(which, slot, NOBODY)
            self._lost_by[which] |= dict.fromkeys(
                self._ever_new if len(self._each) == 1 else memory.held, "crash"
            )
            memory.method.close()
            self._each[which] = _Memory(self._kind, self._sizes)
        self._measure()

    def forget(self, url: str) -> None:
        self._verdicts.append(UNASKED)
        for which, memory in enumerate(self._each):
            if not memory.method.forget(url):
                continue
            for slot in self._slots_of(memory, url):
                holders = memory.holders[slot]
                if not 1 < self._kind.slot_counts_to == len(holders):  # A full counter stays full.
                    holders.remove(url if url in holders else holders[-1])
                    self._note(which, slot, NOBODY)
            memory.held.discard(url)
            memory.rows.pop(url, None)
            self._lost_by[which][url] = "removed"
            others = sorted(memory.held, key=self._numbers.__getitem__)
            harmed = [
                each for each in others if not all(memory.holders[at] for at in self._slots_of(memory, each))
            ]
            self._exposed |= dict.fromkeys(harmed)
            memory.settled, memory.kept = memory.held - {*harmed}, Kept()
            memory.kept.add(others)
            self._measure(memory)

    def _slots_of(self, memory: _Memory, url: str) -> list[int]:
        if self._slots is None:
            return [memory.rows[url]]
        return list(dict.fromkeys(self._slots[self._numbers[url]].tolist()))

    def _note(self, which: int, slot: int, page: int) -> None:
        self._changes.append((len(self._verdicts), slot, page, which))

    def _measure(self, changed: _Memory | None = None) -> None:
        if changed:
            changed.size = changed.method.memory(changed.kept)
        self._measures[len(self._verdicts)] = Memory(
            *map(sum, zip(*(each.size for each in self._each), strict=True))
        )

    def watch(self, log: Log) -> Self:
        """Undergo what the driver of that log did."""
        steps = _told_at(log)[1:]
        kinds, workers = log.kind[steps - 1].tolist(), log.workers(self._settings.workers)[steps - 1].tolist()
        for kind, worker, url in zip(kinds, workers, log.names_at(steps), strict=True):
            if kind == CRASH:
                self.crash()
            elif kind == FORGET:
                self.forget(url)
            else:
                self.check(worker, url)
        return self

    def track(self, log: Log) -> Track:
        step_at = _told_at(log)
        verdicts = np.full(len(log), UNASKED, dtype=np.int8)
        verdicts[step_at[1:] - 1] = self._verdicts
        mistakes, collisions = (
            log.firsts(np.flatnonzero(np.isin(verdicts, kinds)) + 1)
            for kinds in ([MISTAKE], [MISTAKE, COLLISION])
        )
        changes = Changes(*np.array(self._changes, dtype=np.int64).reshape(-1, 4).T)
        return Track(
            self._each[0].method,
            verdicts,  # type: ignore[arg-type]
            mistakes,
            collisions,
            measured=step_at[list(self._measures)],
            memory=list(self._measures.values()),
            sampled=False,
            changes=changes._replace(step=step_at[changes.step]),
            slots=self._slots,
            causes={int(step_at[time]): cause for time, cause in self._causes.items()},
            exposed=list(self._exposed),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for memory in self._each:
            memory.method.close()


def _told_at(log: Log) -> Numbers:
    """The step of each time, from 0."""
    return np.concatenate(([0], np.union1d(log.checks, log.steps_of(CRASH, FORGET))))
