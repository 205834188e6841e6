"""The drawing that a run is played on. pyvis builds it; it doesn't change from step to step."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

from pyvis.network import Network

from crawlviz.graph.labels import short_labels
from crawlviz.graph.layout import DiscoveryTree, place_pages
from crawlviz.graph.model import LinkGraph, part_of
from crawlviz.graph.reach import reach

MAX_DRAWN_PAGES = 5_000
# With more, all links together are a grey disc, so only the discovery tree is drawn at first.
MAX_LINKS_DRAWN = 160
MAX_LINKS_SENT = 60_000
PAGE_RADIUS = 12


class SceneData(TypedDict):
    title: str
    names: list[str]  # Of every page. The browser knows each by its place here.
    labels: list[str]
    nodes: list[dict[str, float]]  # The drawn pages, which come first.
    edges: list[dict[str, int]]
    pageRadius: int
    sparse: bool
    links: list[tuple[int, int, int]]  # Source, target, and how often the link is repeated.
    linksLeftOut: int
    depth: list[int]
    isLeaf: list[int]


def page_order(graph: LinkGraph, start: Sequence[str]) -> list[str]:
    """Every page, with those on the drawing first: the ones that have a place, then the nearest to the start."""
    if len(graph.pages) <= MAX_DRAWN_PAGES:
        return list(graph.pages)
    placed = filter(graph.pages.__contains__, graph.positions)
    return list(dict.fromkeys([*placed, *reach(graph.pages, start), *graph.pages]))


def scene_data(graph: LinkGraph, start: Sequence[str]) -> SceneData:
    names = page_order(graph, start)
    drawn = names[:MAX_DRAWN_PAGES]
    pages = part_of(graph.pages, drawn)
    ids = {page: i for i, page in enumerate(drawn)}
    roots = tuple(page for page in start if page in ids)
    placed = {page: at for page, at in graph.positions.items() if page in ids}
    positions = place_pages(replace(graph, pages=pages, start=roots, positions=placed), MAX_DRAWN_PAGES)
    tree = DiscoveryTree.of(pages, roots)
    links = [
        (ids[page], ids[target], times) for page in drawn for target, times in Counter(pages[page]).items()
    ]
    sparse = len(links) <= MAX_LINKS_DRAWN

    network = Network(directed=True)
    for page in drawn:
        x, y = positions[page]
        # Numbers as ids and no labels: pyvis would turn "007" into 7, and markup in a title into HTML.
        network.add_node(ids[page], x=x, y=y)
    tree_links = ((ids[page], ids[child], 1) for page in drawn for child in tree.children[page])
    for source, target, _ in links if sparse else tree_links:
        network.add_edge(source, target)
    return {
        "title": graph.title,
        "names": names,
        "labels": short_labels(names),
        "nodes": [{key: node[key] for key in ("id", "x", "y")} for node in network.nodes],
        "edges": [{key: edge[key] for key in ("from", "to")} for edge in network.edges],
        "pageRadius": PAGE_RADIUS,
        "sparse": sparse,
        "links": links[:MAX_LINKS_SENT],
        "linksLeftOut": max(0, len(links) - MAX_LINKS_SENT),
        "depth": [tree.depth[page] for page in drawn],
        "isLeaf": [int(not tree.children[page]) for page in drawn],
    }
