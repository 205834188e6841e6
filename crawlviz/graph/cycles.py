"""Cycles, as a crawl comes upon them."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

import networkx as nx
from networkx.utils import UnionFind

from crawlviz.graph.model import Pages
from crawlviz.graph.start import as_digraph


def closes_cycle(links: Iterable[tuple[str, str]]) -> list[bool]:
    """For each (source, target) in turn, whether the target already reaches the source by earlier links.

    >>> closes_cycle([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d"), ("d", "d")])
    [False, False, True, False, True]
    """
    # Pages on a cycle reach the same pages, so each cycle is merged into one, which keeps searches short.
    merged: UnionFind[str] = UnionFind()
    linked_from: dict[str, set[str]] = defaultdict(set)

    def ways_to(end: str) -> dict[str, str]:
        """Each page that reaches `end`, with the next page on its way."""
        next_page = {end: end}
        for page in (found := [end]):
            linked_from[page] = {merged[source] for source in linked_from[page]} - {page}
            for source in linked_from[page] - next_page.keys():
                next_page[source] = page
                found.append(source)
        return next_page

    verdicts = []
    sources = set()
    for source, group in groupby(links, key=lambda link: link[0]):
        targets = [target for _, target in group]
        sources.add(source)
        next_page = {} if sources.isdisjoint(targets) else ways_to(merged[source])
        on_cycle = {merged[source]}
        for target in targets:
            page = merged[target]
            linked_from[page].add(source)
            verdicts.append(page in next_page)
            while page in next_page and page not in on_cycle:
                on_cycle.add(page)
                page = next_page[page]
        merged.union(*on_cycle)
        for page in on_cycle - {merged[source]}:
            linked_from[merged[source]] |= linked_from.pop(page, set())
    return verdicts


def find_cycle(pages: Pages, start: Iterable[str]) -> list[str]:
    """The pages of one cycle that `start` leads to, or none if there is no such cycle."""
    try:
        return [link[0] for link in nx.find_cycle(as_digraph(pages), list(start))]
    except nx.NetworkXNoCycle:
        return []
