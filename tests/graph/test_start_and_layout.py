import math
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given

from crawlviz import InputError, LinkGraph
from crawlviz.graph import start
from crawlviz.graph.generate import SHAPES, generate
from crawlviz.graph.layout import PAGE_GAP, lay_out
from crawlviz.graph.start import as_digraph, start_pages
from tests.support import graphs


@given(graphs)
def test_the_default_start_reaches_the_most_then_is_shortest_then_first(graph):
    network = as_digraph(graph.pages)
    best = min(graph.pages, key=lambda page: (-len(nx.descendants(network, page)), len(page)))
    assert start_pages(graph) == (best,)


def test_the_estimate_finds_a_late_page_that_leads_to_the_rest(monkeypatch):
    monkeypatch.setattr(start, "EXACT_UP_TO_PAGES", 0)
    pages = {**generate("site with menus", 300).pages, "x": [], "portal": ["/news", "x"]}
    assert start_pages(LinkGraph.of(pages)) == ("portal",)


def test_the_users_start_beats_the_files():
    graph = LinkGraph.of({"a": ["b"]}, start=["a"])
    assert start_pages(graph, [" b "]) == ("b",)
    with pytest.raises(InputError, match="'c' is not in the graph"):
        start_pages(graph, ["c"])


@pytest.mark.parametrize("size", [1, 2, 7, 20, 60, 300])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_page_gets_a_place_of_its_own(shape, size):
    graph = generate(shape, size, seed=size)
    positions = lay_out(graph.pages, graph.start)
    assert len(graph.pages) == size
    assert positions.keys() == graph.pages.keys()
    assert all(math.dist(a, b) > 0.8 * PAGE_GAP for a, b in combinations(positions.values(), 2))


def test_a_lone_string_is_one_start_page():
    assert LinkGraph.of({"a": ["b"], "ab": []}, "ab").start == ("ab",)
