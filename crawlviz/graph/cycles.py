"""Cycles, as a crawl comes upon them."""

from collections.abc import Iterable

import networkx as nx

from crawlviz.graph.model import Pages
from crawlviz.graph.start import as_digraph


def find_cycle(pages: Pages, start: Iterable[str]) -> list[str]:
    """The pages of one cycle that `start` leads to, or none if there is no such cycle."""
    try:
        return [link[0] for link in nx.find_cycle(as_digraph(pages), list(start))]
    except nx.NetworkXNoCycle:
        return []
