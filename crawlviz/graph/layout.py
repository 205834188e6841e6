"""Where each page is drawn. Positions are computed once, and the same graph always gets the same ones.

Force-directed layouts take 16 s or more at 2,000 pages, so these follow the discovery tree instead.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx

from crawlviz.graph.model import Pages, Position
from crawlviz.graph.reach import reach

PAGE_GAP = 32.0  # Between the centres of neighbouring pages, in the drawing's units.
LABEL_GAP = 190.0  # The same, with room for a label between them.
_WIDE = 1.6  # Screens are wider than they are tall.
_ROWS_ON_SCREEN = 20


@dataclass(frozen=True)
class DiscoveryTree:
    """Who finds whom in a breadth-first crawl. Unreachable pages form trees of their own."""

    outline: list[str]  # Each page, directly followed by the pages under it.
    children: dict[str, list[str]]
    depth: dict[str, int]

    @classmethod
    def of(cls, pages: Pages, start: Sequence[str]) -> "DiscoveryTree":
        top = ""  # No page has this name.
        tree: nx.DiGraph[str] = nx.DiGraph()
        tree.add_node(top)
        seen: set[str] = set()
        linked = {target for links in pages.values() for target in links}
        for roots in [start, *([page] for page in sorted(pages, key=linked.__contains__))]:
            tree.add_edges_from([(top, root) for root in roots if root not in tree])
            for page in reach(pages, roots, seen):
                tree.add_edges_from([(page, target) for target in pages[page] if target not in tree])
        outline = list(nx.dfs_preorder_nodes(tree, top))[1:]
        distance = nx.single_source_shortest_path_length(tree, top)
        return cls(
            outline,
            {page: list(tree[page]) for page in outline},
            {page: distance[page] - 1 for page in outline},
        )


def lay_out(pages: Pages, start: Sequence[str]) -> dict[str, Position]:
    """A position for every page, in the arrangement that suits the graph's shape."""
    if not pages:
        return {}
    tree = DiscoveryTree.of(pages, start)
    levels = max(tree.depth.values()) + 1
    leaves = sum(not children for children in tree.children.values())
    if len(pages) <= 7:
        arrange = _ring
    elif levels <= 6 and leaves <= _ROWS_ON_SCREEN + 2:
        arrange = _columns
    elif levels > 40 or (levels > 6 and leaves < levels):
        arrange = _snake
    elif len(pages) <= 4 * _ROWS_ON_SCREEN:
        arrange = _site_map
    else:
        arrange = _radial
    return {page: (round(x, 1), round(y, 1)) for page, (x, y) in arrange(tree).items()}


def _ring(tree: DiscoveryTree) -> dict[str, Position]:
    turn = math.tau / len(tree.outline)
    return {
        page: (-125 * _WIDE * math.cos(i * turn), -125 * math.sin(i * turn))
        for i, page in enumerate(tree.outline)
    }


def _columns(tree: DiscoveryTree) -> dict[str, Position]:
    """A column for each depth and a row for each leaf, so that a section is one block."""
    leaves = [page for page in tree.outline if not tree.children[page]]
    row_gap = max(PAGE_GAP, min(90.0, 420 / len(leaves)))
    y = {leaf: row * row_gap for row, leaf in enumerate(leaves)}
    for page in reversed(tree.outline):
        if children := tree.children[page]:
            y[page] = (y[children[0]] + y[children[-1]]) / 2
    column_gap = max(LABEL_GAP, 620 / max(1, *tree.depth.values()))
    return {page: (tree.depth[page] * column_gap, y[page]) for page in tree.outline}


def _snake(tree: DiscoveryTree) -> dict[str, Position]:
    """Rows that run left and right in turn, so that a long chain keeps its links short."""
    across = math.ceil(math.sqrt(len(tree.outline) * 1.1))
    positions = {}
    for i, page in enumerate(tree.outline):
        row, column = divmod(i, across)
        positions[page] = (130.0 * (across - 1 - column if row % 2 else column), 90.0 * row)
    return positions


def _site_map(tree: DiscoveryTree) -> dict[str, Position]:
    """An indented outline in columns: the one way to fit some dozens of labels on a screen."""
    first, *rest = tree.outline
    rows = math.ceil(len(rest) / math.ceil(len(rest) / _ROWS_ON_SCREEN))
    row_gap = 1.25 * PAGE_GAP
    positions = {first: (-80.0, (rows - 1) * row_gap / 2)}
    for i, page in enumerate(rest):
        column, row = divmod(i, rows)
        indent = 14 * min(3, max(0, tree.depth[page] - 1))
        positions[page] = (column * 1.85 * LABEL_GAP + indent, row * row_gap)
    return positions


def _radial(tree: DiscoveryTree) -> dict[str, Position]:
    """A ring for each depth, with as many lanes as it needs to keep its pages apart."""
    angles = _wedge_angles(tree)
    rings = defaultdict(list)
    for page in tree.outline:
        rings[tree.depth[page]].append(page)
    ring_gap = max(1.5 * PAGE_GAP, PAGE_GAP * math.sqrt(len(angles)) * 0.7 / len(rings))
    positions = {}
    inner = 0.0 if len(rings[0]) == 1 else ring_gap
    for depth in sorted(rings):
        last_in_lane: list[float] = []
        for page in rings[depth]:
            angle = angles[page]
            lane = 0
            while (
                lane < len(last_in_lane)
                and (angle - last_in_lane[lane]) * (inner + lane * PAGE_GAP) < PAGE_GAP
            ):
                lane += 1
            last_in_lane[lane : lane + 1] = [angle]
            radius = inner + lane * PAGE_GAP
            positions[page] = (_WIDE * radius * math.sin(angle), -radius * math.cos(angle))
        inner += ring_gap + (len(last_in_lane) - 1) * PAGE_GAP
    return positions


def _wedge_angles(tree: DiscoveryTree) -> dict[str, float]:
    """Share a full turn among the leaves, with a margin after each section to set it apart."""
    size = Counter(dict.fromkeys(tree.outline, 1))
    for page in reversed(tree.outline):
        size[page] += sum(size[child] for child in tree.children[page])
    share = {}
    used = 0.0
    for page in tree.outline:
        if not tree.children[page]:
            share[page] = used
            used += 1
        elif tree.depth[page] == 1:
            used += 0.2 * size[page]
    for page in reversed(tree.outline):
        if children := tree.children[page]:
            share[page] = (share[children[0]] + share[children[-1]]) / 2
    # The last 3% stays empty, so that the two ends of a lane don't meet.
    return {page: 0.97 * math.tau * at / used for page, at in share.items()}
