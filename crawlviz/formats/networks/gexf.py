"""Reading GEXF of any version. Parsed here because networkx rejects several of Gephi's namespaces.

Nested nodes are flattened, and an edge may override the graph's direction. Weights, attributes and
times are ignored: a dynamic graph is read with everything that it ever holds.
"""

from crawlviz.errors import InputError
from crawlviz.formats.document import Document
from crawlviz.formats.network import Network
from crawlviz.formats.networks.xml_stream import Attributes, choice, required, root_name, stream
from crawlviz.formats.reading import Reading, ReadOptions

EDGE_TYPES = {"directed": True, "undirected": False, "mutual": False}
# The earliest files spell the same three like this.
EDGE_TYPES |= {"dir": True, "sim": False, "simple": False, "dou": False, "double": False}


def recognises(document: Document) -> bool:
    return root_name(document) == "gexf"


def read(document: Document, options: ReadOptions) -> Reading:
    handler = _Handler(Network(options.swap))
    encoding = stream(document, "GEXF", handler)
    if not handler.graphs:
        raise InputError("The GEXF has no <graph>.")
    return handler.network.reading("GEXF", encoding)


class _Handler:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.graphs = 0
        self._default_type: str | None = None

    def start(self, path: list[str], attributes: Attributes) -> None:
        match path[-1]:
            case "graph":
                self._start_graph(attributes)
            case "node":
                self.network.add_node(required(attributes, "id", "node"), attributes.get("label"))
            case "edge":
                self._add_edge(attributes)

    def text(self, path: list[str], text: str) -> None:
        """GEXF keeps everything in attributes."""

    def end(self, path: list[str]) -> None:
        """An element is complete as soon as it starts."""

    def _start_graph(self, attributes: Attributes) -> None:
        self.graphs += 1
        if self.graphs > 1:
            self.network.note("The file holds several graphs, which were read as one.")
        if attributes.get("mode") == "dynamic":
            self.network.note("The graph changes over time. The edges of all times were read.")
        self._default_type = attributes.get("defaultedgetype")

    def _add_edge(self, attributes: Attributes) -> None:
        edge_type = attributes.get("type") or self._default_type
        if not edge_type:
            self.network.note("The graph has no defaultedgetype, which in GEXF means undirected.")
        self.network.add_edge(
            required(attributes, "source", "edge"),
            required(attributes, "target", "edge"),
            choice(edge_type or "undirected", EDGE_TYPES),
        )
