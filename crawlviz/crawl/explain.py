"""What a method would say of a URL outside the run, and why a crawl with no dedup never ends."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from crawlviz.crawl.log import FETCH
from crawlviz.crawl.run import Run
from crawlviz.graph.cycles import find_cycle
from crawlviz.methods.method import Numbers
from crawlviz.methods.stores.fast_bits import first_holders

MOST_GUESSES = 200_000


def seen_from(run: Run, name: str, urls: Sequence[str]) -> tuple[Numbers, Numbers]:
    """For a method that never forgets: the step from which it takes each URL for seen, or 0, and their slots."""
    log = run.log
    rows = {url: row for row, url in enumerate(dict.fromkeys([*log.checked, *urls]))}
    slots = run.track(name).method.slots(list(rows))
    asked = [rows[url] for url in urls]
    last_needed = np.minimum(first_holders(slots)[asked].max(axis=1), len(log.checked))
    return np.append(log.first_checks, 0)[last_needed], slots[asked]


def invent_false_positive(run: Run, name: str, step: int, prefix: str) -> str | None:
    """A URL that is not in the graph, but that the method takes for seen at `step`."""
    for guesses in (MOST_GUESSES // 100, MOST_GUESSES):  # Most filters are fooled soon.
        urls = [url for n in range(1, guesses + 1) if (url := f"{prefix}{n}") not in run.graph.pages]
        steps, _ = seen_from(run, name, urls)
        if (fooling := np.flatnonzero((steps > 0) & (steps <= step))).size:
            return urls[int(fooling[0])]
    return None


def trapping_cycle(run: Run) -> list[str]:
    """A cycle that a crawl with no dedup can't get past: one it went round lately, else one ahead of it."""
    followed = defaultdict(list)
    fetches = run.log.steps_of(FETCH)
    for event in map(run.log.event, fetches[fetches > len(run.log) // 2].tolist()):
        if event.source:
            followed[event.source].append(event.url)
    return find_cycle(followed, followed) or find_cycle(run.graph.pages, run.start)
