"""The shape of what a crawl can reach: how deep it is, its cycles, and the pages that guard the most."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import networkx as nx

from crawlviz.graph.model import Pages, part_of
from crawlviz.graph.reach import reach
from crawlviz.graph.start import as_digraph

# To find dominators networkx may climb from every link back to the start. This bounds those steps.
MAX_CLIMB = 50_000_000
_ROOT = ""  # Stands before all the start pages. No page has an empty name.


@dataclass(frozen=True)
class Shape:
    pages_at_depth: list[int]  # The start pages are at depth 0.
    self_links: int
    cycle_groups: list[int]  # The size of each group of pages that all lead to each other, largest first.
    example_cycle: list[str]  # Its first page is repeated at the end. Empty if there is no cycle.
    cuts_off: dict[str, int] | None  # Pages that guard others, and how many, most first. None if too deep.


def find_shape(pages: Pages, start: Sequence[str]) -> Shape:
    """
    >>> shape = find_shape({"a": ["b"], "b": ["a", "c"], "c": []}, ["a"])
    >>> shape.pages_at_depth, shape.example_cycle, shape.cuts_off
    ([1, 1, 1], ['a', 'b', 'a'], {'b': 1})
    """
    reachable = reach(pages, start)
    graph = as_digraph({**part_of(pages, reachable), _ROOT: start})
    steps_from_root = nx.single_source_shortest_path_length(graph, _ROOT)
    depths = {page: steps_from_root[page] - 1 for page in reachable}
    groups = [
        group
        for group in nx.strongly_connected_components(graph)
        if len(group) > 1 or any(graph.has_edge(page, page) for page in group)
    ]
    climb = sum(depth * len(graph[page]) for page, depth in depths.items())
    return Shape(
        pages_at_depth=list(Counter(depths.values()).values()),
        self_links=sum(pages[page].count(page) for page in reachable),
        cycle_groups=sorted(map(len, groups), reverse=True),
        example_cycle=_cycle_within(graph, max(groups, key=len), reachable) if groups else [],
        cuts_off=_count_cut_off(graph, depths) if climb <= MAX_CLIMB else None,
    )


def _cycle_within(graph: "nx.DiGraph[str]", group: set[str], nearest_first: Sequence[str]) -> list[str]:
    """A shortest cycle through the group's nearest page, by way of another page if there is one."""
    first = next(page for page in nearest_first if page in group)
    distances = nx.single_source_shortest_path_length(graph, first)
    ways_back = [page for page in graph.predecessors(first) if page in group and page != first]
    last = min(ways_back, key=distances.__getitem__, default=first)
    return [*nx.shortest_path(graph, first, last), first]


def _count_cut_off(graph: "nx.DiGraph[str]", depths: Mapping[str, int]) -> dict[str, int]:
    """A page's loss cuts off the pages that it dominates: those whose every path from the start passes it."""
    dominator = nx.immediate_dominators(graph, _ROOT)
    behind: Counter[str] = Counter()
    for page in reversed(list(depths)):  # Deepest first, so a page's count is whole before it is passed up.
        behind[dominator[page]] += behind[page] + 1
    guards = [page for page, depth in depths.items() if depth > 0 and behind[page]]
    return {page: behind[page] for page in sorted(guards, key=lambda page: -behind[page])}
