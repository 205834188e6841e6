"""Why a method takes a URL for seen, and why a crawl with no dedup never ends."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from crawlviz.crawl.run import Run
from crawlviz.graph.cycles import find_cycle
from crawlviz.methods import METHODS
from crawlviz.methods.method import Method

MOST_GUESSES = 200_000


def culprits(run: Run, name: str, urls: Iterable[str]) -> dict[str, dict[Hashable, str | None]]:
    """For each URL's bits or fingerprint in a method, the URL of this run that stored it first, if any."""
    with METHODS[name].make(run.sizes) as method:
        places = {url: method.places(url) for url in urls}
        holders = _first_holders(method, run.outcome.checked, {p for own in places.values() for p in own})
    return {url: {place: holders.get(place) for place in own} for url, own in places.items()}


def invent_false_positive(run: Run, name: str, checks: int, prefix: str) -> str | None:
    """A URL that is not in the graph, but that the method takes for seen after `checks` first checks."""
    with METHODS[name].make(run.sizes) as method:
        stored = {place for url in run.outcome.checked[:checks] for place in method.places(url)}
        guesses = (f"{prefix}{n}" for n in range(1, MOST_GUESSES + 1 if stored else 0))
        found = (url for url in guesses if stored.issuperset(method.places(url)))
        return next((url for url in found if url not in run.graph.pages), None)


def trapping_cycle(run: Run) -> list[str]:
    """A cycle that a crawl with no dedup can't get past: one it went round lately, else one ahead of it."""
    followed = defaultdict(list)
    for event in run.trace[len(run.trace) // 2 :]:
        if event.kind == "fetch" and event.source:
            followed[event.source].append(event.url)
    return find_cycle(followed, followed) or find_cycle(run.graph.pages, run.start)


def _first_holders(method: Method, checked: Sequence[str], wanted: set[Hashable]) -> dict[Hashable, str]:
    holders: dict[Hashable, str] = {}
    for url in checked:
        if len(holders) == len(wanted):
            break
        for place in wanted.intersection(method.places(url)):
            holders.setdefault(place, url)
    return holders
