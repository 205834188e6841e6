"""Where a crawl starts when nobody says."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from crawlviz.graph.model import LinkGraph, Pages, known_pages
from crawlviz.graph.numbered import NumberedPages
from crawlviz.graph.reach import discover, reach

if TYPE_CHECKING:
    import networkx as nx

# The exact answer keeps a bit for each pair of pages: 50 MB at this size.
EXACT_UP_TO_PAGES = 20_000
_GUESSES_CHECKED = 3


def start_pages(graph: LinkGraph, chosen: Iterable[str] = ()) -> tuple[str, ...]:
    """The chosen pages, else the graph's own, else the one page that reaches the most."""
    start = known_pages(graph.pages, chosen) or graph.start
    if start or not graph.pages:
        return start
    exact = len(graph.pages) <= EXACT_UP_TO_PAGES
    reaches = _count_reach(graph.pages) if exact else _count_reach_of_likely_pages(graph.pages)
    candidates = (page for page in graph.pages if page in reaches)
    return (min(candidates, key=lambda page: (-reaches[page], len(page))),)


def as_digraph(pages: Pages) -> "nx.DiGraph[str]":
    """The graph for networkx to analyse. It loses repeated links, so crawls never run on it."""
    import networkx as nx  # Slow to import, and most commands don't need it.

    lists: dict[str, Iterable[str]] = dict(pages)
    return nx.DiGraph(lists)


def _count_reach(pages: Pages) -> dict[str, int]:
    """Pages on one cycle reach the same pages, so count once for each strongly connected component."""
    import networkx as nx

    components = nx.condensation(as_digraph(pages))
    reached: dict[int, int] = {}  # One bit a page.
    counts: dict[str, int] = {}
    for component in reversed(list(nx.topological_sort(components))):
        members = components.nodes[component]["members"]
        bits = ((1 << len(members)) - 1) << len(counts)
        for successor in components[component]:
            bits |= reached[successor]
        reached[component] = bits
        counts.update(dict.fromkeys(members, bits.bit_count()))
    return counts


def _count_reach_of_likely_pages(pages: Pages) -> dict[str, int]:
    """Sweep the graph once to guess at good starts, then count exactly for a few of them."""
    seen: set[str] = set()
    found_by = {root: reach(pages, [root], seen) for root in pages if root not in seen}
    guesses: dict[str, int] = {}
    guess_behind: dict[str, int] = {}
    for root, found in found_by.items():
        earlier = (guess_behind.get(target, 0) for page in found for target in pages[page])
        guesses[root] = len(found) + (max(earlier, default=0) if guess_behind else 0)
        guess_behind.update(dict.fromkeys(found, guesses[root]))
    hub = max(found_by, key=lambda root: len(found_by[root]))
    behind_hub = found_by[hub] if hub == next(iter(pages)) else reach(pages, [hub])

    def count(page: str) -> int:
        """Most likely pages soon lead to the hub, and all that lies behind it is counted already."""
        found = 0
        for each in discover(pages, [page], set()):
            if found == len(pages) // 20 and isinstance(pages, NumberedPages):
                return len(reach(pages, [page]))  # The hub is far, and numpy counts everything sooner.
            if each == hub:
                return len(behind_hub) + len(reach(pages, [page], set(behind_hub)))
            found += 1
        return found

    likely = sorted(guesses, key=guesses.__getitem__, reverse=True)[:_GUESSES_CHECKED]
    return {page: count(page) for page in {hub, min(pages, key=len), *likely}}
