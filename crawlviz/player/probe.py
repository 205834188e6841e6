"""Answers to what is typed into the player: a URL to test, or part of a name to search for."""

from bisect import bisect_right
from itertools import islice
from typing import Any

from crawlviz.crawl.explain import MOST_GUESSES, culprits, invent_false_positive
from crawlviz.crawl.run import Run
from crawlviz.errors import InputError
from crawlviz.methods import DRIVERS
from crawlviz.methods import METHODS
from crawlviz.player.replay import first_check_steps

MOST_MATCHES = 30


def probe_data(run: Run, url: str) -> dict[str, Any]:
    """For each method, the first step at which it says "seen" to `url` (0 for never), and on whose account."""
    step_of = dict.fromkeys(run.outcome.checked, len(run.trace) + 1) | first_check_steps(run)
    methods: dict[str, object] = {}
    for name in run.watches:
        if METHODS[name].exact:
            methods[name] = {"seenAt": step_of.get(url, 0), "bits": []}
            continue
        holders = culprits(run, name, [url])[url]
        steps = [step_of[holder] if holder else 0 for holder in holders.values()]
        bits = [place for place in holders if isinstance(place, int)]
        methods[name] = {"seenAt": max(steps) if all(steps) else 0, "bits": sorted(bits)}
    return {"url": url, "checkedAt": step_of.get(url, 0), "methods": methods}


def false_positive_at(run: Run, step: int, prefix: str) -> str:
    """A new URL that the driver would refuse at `step`; or Bloom, if the driver is exact."""
    name = "bloom" if DRIVERS[run.settings.method].exact else run.settings.method
    checks = bisect_right(list(first_check_steps(run).values()), step)
    url = invent_false_positive(
        run, name, len(run.outcome.checked) if step > len(run.trace) else checks, prefix
    )
    if url is None:
        why = f"none of {MOST_GUESSES:,} made-up URLs fools it" if checks else "it is still empty"
        raise InputError(f"{METHODS[name].title} has no false positive to show at this step: {why}.")
    return url


def search_data(run: Run, text: str) -> dict[str, Any]:
    """Pages that are not drawn and have `text` in their name, lost ones first, each with its fate."""
    cut_off, folded = run.loss.cut_off, text.lower()
    fates = dict.fromkeys(run.loss.false_positives, "false positive")
    fates |= {page: f"cut off by {cause}" for page, cause in cut_off.items()}
    lost = set(fates)
    for pages, fate in ((run.outcome.fetched, "visited"), (run.unreachable, "unreachable")):
        fates |= dict.fromkeys(pages, fate)
    everything = dict.fromkeys([*fates, *run.graph.pages])
    matches = (page for page in everything if folded in page.lower() and page not in run.graph.positions)
    shown = list(islice(matches, MOST_MATCHES))
    refused = [page for page in shown if page in lost and page not in cut_off]
    for page, holders in (culprits(run, run.settings.method, refused) if refused else {}).items():
        fates[page] += f", because of {', '.join(dict.fromkeys(map(str, holders.values())))}"
    return {
        "text": text,
        "matches": [(page, fates.get(page, "not fetched"), page in lost) for page in shown],
    }
