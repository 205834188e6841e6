"""See how a web crawler avoids fetching a page twice, and what that costs.

The names here are the public API. Everything else in the package may change.

>>> import crawlviz
>>> graph = crawlviz.LinkGraph.of({"/": ["/a", "/"], "/a": ["/"]})
>>> crawlviz.run(graph, method="bloom")["fetched"]
['/', '/a']
"""

from crawlviz.api import play, read_graph, run
from crawlviz.errors import InputError
from crawlviz.graph.model import LinkGraph
from crawlviz.live.url_manager import UrlManager
from crawlviz.methods import BloomFilter, Method
from crawlviz.rules import UrlRules

__all__ = [
    "BloomFilter",
    "InputError",
    "LinkGraph",
    "Method",
    "UrlManager",
    "UrlRules",
    "play",
    "read_graph",
    "run",
]
