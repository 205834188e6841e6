"""The graphs that ship with crawlviz."""

from functools import cache

from crawlviz.bundle import SAMPLE_GRAPHS
from crawlviz.formats import read_file
from crawlviz.graph.model import LinkGraph

OPENING_SAMPLE = "corner-shop"


@cache
def samples() -> dict[str, LinkGraph]:
    """Each sample by its file's name: the opening one, then the rest from small to large."""
    graphs = {path.stem: read_file(path).graph for path in sorted(SAMPLE_GRAPHS.glob("*.json"))}
    return dict(sorted(graphs.items(), key=lambda item: (item[0] != OPENING_SAMPLE, len(item[1].pages))))
