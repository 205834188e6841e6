"""A method through a run with mishaps or URL rules: each worker's memory, and a record of what it does."""

from collections import defaultdict
from typing import Self

import numpy as np

from crawlviz.crawl.keys import Keys
from crawlviz.crawl.log import CRASH, FORGET, NOBODY, Log, steps_where
from crawlviz.crawl.settings import Settings
from crawlviz.crawl.track import COLLISION, FORGOT, MISTAKE, NEW, SEEN, UNASKED, Changes, Track
from crawlviz.methods import Kind, Sizes
from crawlviz.methods.memory import Kept, Memory
from crawlviz.methods.method import Numbers


class _Memory:
    """One instance of the method, and exact knowledge of what it was told."""

    def __init__(self, kind: Kind, sizes: Sizes) -> None:
        self.method, self.kept = kind.sized(sizes), Kept()
        self.held: dict[str, str] = {}  # Each key, and the URL that brought it.
        self.settled: set[str] = set()  # Keys to which it is sure to say "seen", which spares a scan.
        self.holders: defaultdict[int, list[str]] = defaultdict(list)  # Of each slot.
        self.rows: dict[str, int] = {}
        self.rows_used = 0
        self.size = self.method.memory(self.kept)


class Memories:
    """With no rules, a URL is its own key. Times count what it has been told: checks, a crash and a removal."""

    def __init__(self, kind: Kind, sizes: Sizes, settings: Settings, keys: Keys) -> None:
        self._kind, self._sizes, self._settings, self._keys = kind, sizes, settings, keys
        self._each = [_Memory(kind, sizes) for _ in range(settings.memories)]
        self._numbers = {name: number for number, name in enumerate(keys)}
        asked = [key or url for url, key in keys.items()]
        self._slots = None if kind.exact or kind.forgets else self._each[0].method.slots(asked)
        self._verdicts: list[int] = []
        self._changes: list[tuple[int, int, int, int]] = []
        self._measures: dict[int, Memory] = {}
        self._ever_new: set[str] = set()
        self._lost_by: list[dict[str, str]] = [{} for _ in self._each]  # Why each URL is no longer held.
        self._causes: dict[int, str] = {}
        self._exposed: dict[str, None] = {}
        self._measure()

    def is_trap(self, url: str) -> bool:
        return self._keys[url] is None

    def held_as(self, worker: int, url: str) -> str | None:
        return self._each[worker % len(self._each)].held.get(self._keys[url] or url)

    def check(self, worker: int, url: str) -> bool:
        which, key = worker % len(self._each), self._keys[url] or url
        memory, kind = self._each[which], self._kind
        if key in memory.settled:
            seen = True
        elif kind.forgets:
            seen = memory.method.check(key)
        else:
            seen = memory.method.check_new([key])[0] if kind.exact else memory.method.check(key)
            memory.settled.add(key)
        knew = key in memory.held
        self._verdicts.append((SEEN if knew else MISTAKE) if seen else FORGOT if knew else NEW)
        if not seen:
            self._add(which, url, key)
        return seen

    def _add(self, which: int, url: str, key: str) -> None:
        memory = self._each[which]
        if key in self._ever_new:
            lapse = "cleared" if not self._kind.forgets else "forgot" if self._kind.remembers else "no_memory"
            cause = lapse if key in memory.held else self._lost_by[which].get(key, "worker")
            self._causes[len(self._verdicts)] = cause
        self._ever_new.add(key)
        memory.held[key] = url
        memory.kept.add([key])
        if self._slots is None and key not in memory.rows:
            memory.rows[key], memory.rows_used = memory.rows_used, memory.rows_used + 1
        slots = self._slots_of(memory, url)
        has_company = any(holder != key for slot in slots for holder in memory.holders[slot])
        if self._verdicts[-1] == NEW and (has_company or memory.method.shares_a_bucket(key)):
            self._verdicts[-1] = COLLISION
        for slot in slots:
            if len(memory.holders[slot]) < self._kind.slot_counts_to:
                memory.holders[slot].append(key)
                self._note(which, slot, self._numbers[url])
        self._measure(memory)

    def crash(self) -> None:
        self._verdicts.append(UNASKED)
        for which, memory in enumerate([] if self._settings.memory_survives else self._each):
            for slot, holders in memory.holders.items():
                for _ in holders:
                    self._note(which, slot, NOBODY)
            self._lost_by[which] |= dict.fromkeys(memory.held, "crash")
            memory.method.close()
            self._each[which] = _Memory(self._kind, self._sizes)
        self._measure()

    def forget(self, url: str) -> None:
        self._verdicts.append(UNASKED)
        key = self._keys[url] or url
        for which, memory in enumerate(self._each):
            if not memory.method.forget(key):
                continue
            for slot in self._slots_of(memory, url):
                holders = memory.holders[slot]
                if not 1 < self._kind.slot_counts_to == len(holders):  # A full counter stays full.
                    holders.remove(key if key in holders else holders[-1])
                    self._note(which, slot, NOBODY)
            memory.held.pop(key, None)
            memory.rows.pop(key, None)
            self._lost_by[which][key] = "removed"
            memory.settled, memory.kept = set(), Kept()
            memory.kept.add(list(memory.held))
            for other_key, other in memory.held.items():
                if all(memory.holders[slot] for slot in self._slots_of(memory, other)):
                    memory.settled.add(other_key)
                else:
                    self._exposed[other] = None
            self._measure(memory)

    def _slots_of(self, memory: _Memory, url: str) -> list[int]:
        if self._slots is None:
            return [memory.rows[self._keys[url] or url]]
        return list(dict.fromkeys(self._slots[self._numbers[url]].tolist()))

    def _note(self, which: int, slot: int, page: int) -> None:
        self._changes.append((len(self._verdicts), slot, page, which))

    def _measure(self, changed: _Memory | None = None) -> None:
        if changed:
            changed.size = changed.method.memory(changed.kept)
        real, textbook = zip(*(each.size for each in self._each), strict=True)
        self._measures[len(self._verdicts)] = Memory(sum(real), sum(textbook))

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

        def first_of_each_key(*kinds: int) -> Numbers:
            steps = log.firsts(steps_where(np.isin(verdicts, kinds)))
            keys = np.array([self._keys[url] for url in log.names_at(steps)], dtype=object)
            return np.sort(steps[np.unique(keys, return_index=True)[1]])

        changes = Changes(*np.array(self._changes, dtype=np.int64).reshape(-1, 4).T)
        return Track(
            self._each[0].method,
            verdicts,  # type: ignore[arg-type]
            first_of_each_key(MISTAKE),
            first_of_each_key(MISTAKE, COLLISION),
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
