"""A run as data for the player.

Steps count from 1, and step 0 is before the crawl. For whatever can come true of a page, this gives
the first step at which it holds, or 0 for never. The player only compares step numbers.
A run too long to record gets one more step, which shows how it ended.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, compress
from typing import Any

from crawlviz.crawl.engine import is_check
from crawlviz.crawl.explain import culprits, trapping_cycle
from crawlviz.crawl.orders import ORDERS
from crawlviz.crawl.run import Run
from crawlviz.graph.cycles import closes_cycle
from crawlviz.graph.labels import short_labels
from crawlviz.methods import DRIVERS
from crawlviz.methods import METHODS
from crawlviz.methods import NO_DEDUP
from crawlviz.player.panels import panel_data
from crawlviz.player.scene import drawn_pages

NOBODY = -1
_KINDS = {"queue": "q", "fetch": "f", "visited": "V", "queued": "Q", "false_positive": "X"}
_QUEUE_SHOWN = 12
_TRAP_SHOWN = 200


def replay_data(run: Run) -> dict[str, Any]:
    outcome, trace = run.outcome, run.trace
    waiting = outcome.still_queued[:_QUEUE_SHOWN]
    shown = dict.fromkeys([*drawn_pages(run.graph), *(event.url for event in trace), *waiting])
    causes = {page: cause for page, cause in run.loss.cut_off.items() if page in shown}
    blame = _blame(run, {*shown, *causes.values()})
    trap = trapping_cycle(run) if run.settings.method == NO_DEDUP else []
    blamed = (culprit for holders in blame.values() for _, culprit in holders)
    names = list(dict.fromkeys([*shown, *blame, *blamed, *trap[:_TRAP_SHOWN]]))
    ids = {name: i for i, name in enumerate(names)}
    cut_short = len(trace) < outcome.steps
    checked_at = first_check_steps(run)
    return {
        "title": run.graph.title,
        "names": names,
        "labels": short_labels(names),
        "start": [ids[page] for page in run.start if page in ids],
        "driver": run.settings.method,
        "driverTitle": DRIVERS[run.settings.method].title,
        "checkAt": run.settings.check_at,
        "order": run.settings.order,
        "lastStep": len(trace) + cut_short,
        "steps": {
            # A letter a step: q and f for queue and fetch, a capital for each reason to skip.
            "kind": "".join(_KINDS[event.reason or event.kind] for event in trace),
            "page": [ids[event.url] for event in trace],
            "source": [NOBODY if event.source is None else ids[event.source] for event in trace],
        },
        "checkSteps": [step for step, event in enumerate(trace, 1) if is_check(event, run.settings)],
        "queue": _queue_entries(run),
        "firstChecks": {"page": [ids[url] for url in checked_at], "step": list(checked_at.values())},
        "cycleSteps": _cycle_steps(run),
        "trap": [ids[page] for page in trap[:_TRAP_SHOWN]],
        "trapLength": len(trap),
        "cutOffBy": {ids[page]: ids[cause] for page, cause in causes.items()},
        "blame": {ids[url]: [(bit, ids[by]) for bit, by in holders] for url, holders in blame.items()},
        "behind": {
            ids[url]: pages for url, pages in Counter(run.loss.cut_off.values()).items() if url in ids
        },
        "refusals": _refusals(run, checked_at),
        "pages": _page_timelines(run, ids),
        "methods": {name: panel_data(run, name, checked_at, names) for name in METHODS},
        "totals": {
            "pages": len(run.graph.pages),
            "steps": outcome.steps,
            "checked": len(outcome.checked),
            "visited": len(set(outcome.fetched)),
            "fetches": len(outcome.fetched),
            "queued": len(outcome.still_queued),
            "queue": [ids[url] for url in waiting],
            "skipped": outcome.skips,
            "falsePositives": len(outcome.false_positives),
            "cutOff": len(run.loss.cut_off),
            "unreachable": len(run.unreachable),
            **(_final_page_counts(run, names) if cut_short else {}),
        },
    }


def first_check_steps(run: Run) -> dict[str, int]:
    """The step of each recorded first check, in order."""
    return _first_steps(run, (is_check(event, run.settings) for event in run.trace))


def _blame(run: Run, pages: set[str]) -> dict[str, list[tuple[int | None, str]]]:
    """For the false positives among `pages`: each bit (None for a fingerprint), and who had stored it."""
    refused = [url for url in run.outcome.false_positives if url in pages]
    found = culprits(run, run.settings.method, refused) if refused else {}
    return {
        url: sorted((place if isinstance(place, int) else None, by) for place, by in holders.items() if by)
        for url, holders in found.items()
    }


def _cycle_steps(run: Run) -> list[int]:
    """The steps whose link closes a cycle."""
    links = {
        step: (event.source, event.url)
        for step, event in enumerate(run.trace, 1)
        if event.source and is_check(event, run.settings)
    }
    return list(compress(links, closes_cycle(links.values())))


def _starved_at(run: Run) -> dict[str, int]:
    """With no dedup, pages that never get their turn are starved from the first repeated fetch on."""
    fetches = Counter(run.outcome.fetched)
    if run.settings.method != NO_DEDUP or len(fetches) == len(run.outcome.fetched):
        return {}
    firsts = set(_first_steps(run, (event.kind == "fetch" for event in run.trace)).values())
    repeats = (
        step for step, event in enumerate(run.trace, 1) if event.kind == "fetch" and step not in firsts
    )
    starved = run.graph.pages.keys() - fetches.keys() - set(run.unreachable)
    return dict.fromkeys(starved, next(repeats, len(run.trace) + 1))


def _first_steps(run: Run, happens: Iterable[bool], in_the_end: Iterable[str] = ()) -> dict[str, int]:
    """For each URL, the first step at which something `happens` to it."""
    steps: dict[str, int] = {}
    for step, (event, happened) in enumerate(zip(run.trace, happens, strict=True), 1):
        if happened:
            steps.setdefault(event.url, step)
    return dict.fromkeys(in_the_end, len(run.trace) + 1) | steps


def _page_timelines(run: Run, ids: dict[str, int]) -> dict[str, list[int]]:
    trace, outcome = run.trace, run.outcome
    refused_at = _first_steps(run, (e.reason == "false_positive" for e in trace), outcome.false_positives)
    timelines = {
        "queuedAt": _first_steps(run, (e.kind == "queue" for e in trace), outcome.still_queued),
        "fetchedAt": _first_steps(run, (e.kind == "fetch" for e in trace), outcome.fetched),
        "refusedAt": refused_at,
        "cutOffAt": {page: refused_at[cause] for page, cause in run.loss.cut_off.items()},
        "starvedAt": _starved_at(run),
        "unreachable": dict.fromkeys(run.unreachable, 1),
    }
    return {key: [steps.get(name, 0) for name in ids] for key, steps in timelines.items()}


def _refusals(run: Run, checked_at: dict[str, int]) -> dict[str, list[int]]:
    """The driver's recorded false positives, and the pages they cut off, drawn or not."""
    refused = [url for url in run.outcome.false_positives if url in checked_at]
    behind = Counter(run.loss.cut_off.values())
    return {
        "step": [checked_at[url] for url in refused],
        "cutOffSoFar": [0, *accumulate(behind[url] for url in refused)],
    }


def _queue_entries(run: Run) -> dict[str, list[int]]:
    """The steps at which each entry joins and leaves the queue, in the order that the queue prefers them."""
    queue, everything = ORDERS[run.settings.order](), ORDERS[run.settings.order]()
    leaves = {}
    for step, event in enumerate(run.trace, 1):
        if event.kind == "queue":
            entry = (event.url, str(step))  # The queues ignore the source, so it can carry the step.
            queue.append(entry)
            everything.append(entry)
        elif event.kind == "fetch" or run.settings.check_at == "fetch":
            leaves[queue.pop()[1]] = step
    ranked = [str(everything.pop()[1]) for _ in range(len(everything))]
    return {"joins": list(map(int, ranked)), "leaves": [leaves.get(step, 0) for step in ranked]}


def _final_page_counts(run: Run, names: list[str]) -> dict[str, list[int]]:
    offers = Counter(run.start)
    for page in run.outcome.fetched:
        offers.update(run.graph.pages[page])
    fetches, waiting = Counter(run.outcome.fetched), Counter(run.outcome.still_queued)
    return {
        "pageFetches": [fetches[name] for name in names],
        "pageSkips": [offers[name] - fetches[name] - waiting[name] for name in names],
    }
