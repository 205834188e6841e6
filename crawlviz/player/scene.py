"""The drawing that a run is played on. pyvis builds it; it doesn't change from step to step."""

from collections import Counter
from typing import Any

from pyvis.network import Network

from crawlviz.graph.layout import DiscoveryTree
from crawlviz.graph.model import LinkGraph, part_of

MAX_DRAWN_PAGES = 5_000
# With more, all links together are a grey disc, so only the discovery tree is drawn at first.
MAX_LINKS_DRAWN = 160
MAX_LINKS_SENT = 60_000
PAGE_RADIUS = 12


def drawn_pages(graph: LinkGraph) -> list[str]:
    """The pages on the drawing. The browser knows each by its place in this list."""
    return [page for page in graph.pages if page in graph.positions]


def scene_data(graph: LinkGraph) -> dict[str, Any]:
    drawn = drawn_pages(graph)
    pages = part_of(graph.pages, drawn)
    ids = {page: i for i, page in enumerate(drawn)}
    tree = DiscoveryTree.of(pages, [page for page in graph.start if page in ids])
    links = [
        (ids[page], ids[target], times) for page in drawn for target, times in Counter(pages[page]).items()
    ]
    sparse = len(links) <= MAX_LINKS_DRAWN

    network = Network(directed=True)
    for page in drawn:
        x, y = graph.positions[page]
        # Numbers as ids and no labels: pyvis would turn "007" into 7, and markup in a title into HTML.
        network.add_node(ids[page], x=x, y=y)
    tree_links = ((ids[page], ids[child], 1) for page in drawn for child in tree.children[page])
    for source, target, _ in links if sparse else tree_links:
        network.add_edge(source, target)
    return {
        "nodes": [{key: node[key] for key in ("id", "x", "y")} for node in network.nodes],
        "edges": [{key: edge[key] for key in ("from", "to")} for edge in network.edges],
        "pageRadius": PAGE_RADIUS,
        "sparse": sparse,
        "links": links[:MAX_LINKS_SENT],
        "linksLeftOut": max(0, len(links) - MAX_LINKS_SENT),
        "depth": [tree.depth[page] for page in drawn],
        "isLeaf": [int(not tree.children[page]) for page in drawn],
    }
