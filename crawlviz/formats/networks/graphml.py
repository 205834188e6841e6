"""Reading GraphML. Parsed here because networkx loses the order and the orientation of edges.

A node's label is its `label` data, else its yEd label, else its `name` data. Nested graphs are
flattened, ports are ignored, and an edge may override its graph's direction. Hyperedges are refused.
"""

from dataclasses import dataclass, field

from crawlviz.errors import InputError
from crawlviz.formats.document import Document
from crawlviz.formats.network import Malformed, Network
from crawlviz.formats.networks.xml_stream import Attributes, choice, required, root_name, stream
from crawlviz.formats.reading import Reading, ReadOptions

YED_LABEL = "yEd label"
LABEL_SOURCES = ("label", YED_LABEL, "name")  # Best first.
YED_LABEL_ELEMENTS = ("NodeLabel", "Label.Text")
EDGE_DEFAULTS = {"directed": True, "undirected": False}
BOOLEANS = {"true": True, "false": False, "1": True, "0": False}


def recognises(document: Document) -> bool:
    return root_name(document) == "graphml"


def read(document: Document, options: ReadOptions) -> Reading:
    handler = _Handler(Network(options.swap))
    encoding = stream(document, "GraphML", handler)
    if not handler.top_graphs:
        raise InputError("The GraphML has no <graph>.")
    return handler.network.reading("GraphML", encoding)


@dataclass
class _Node:
    id: str
    labels: dict[str, str] = field(default_factory=dict)


class _Handler:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.top_graphs = 0
        self._key_names: dict[str, str] = {}
        self._directed: list[bool] = []  # For each open graph.
        self._nodes: list[_Node] = []  # The open ones: a node may hold a graph.
        self._label_source = ""
        self._label_depth = 0  # Of the element whose text is being collected.
        self._label_parts: list[str] = []

    def start(self, path: list[str], attributes: Attributes) -> None:
        match path[-1]:
            case _ if "data" in path[:-1]:  # Data may hold any XML, so a <node> there is no node.
                self._start_within_data(path, attributes)
            case "key":
                key = attributes.get("id", "")
                self._key_names[key] = attributes.get("attr.name", key)
            case "graph":
                self._start_graph(attributes)
            case "node":
                self._nodes.append(_Node(required(attributes, "id", "node")))
                self.network.add_node(self._nodes[-1].id)
            case "edge":
                self._add_edge(attributes)
            case "data" if path[-2:] == ["node", "data"]:
                key = attributes.get("key", "")
                self._collect(self._key_names.get(key, key).lower(), path)
            case "hyperedge":
                raise Malformed("a hyperedge joins any number of nodes, so it is not a link")
            case "locator":
                raise Malformed("<locator> keeps part of the graph in another file")

    def text(self, path: list[str], text: str) -> None:
        if len(path) == self._label_depth:
            self._label_parts.append(text)

    def end(self, path: list[str]) -> None:
        if len(path) == self._label_depth:
            self._keep_label(self._label_source, "".join(self._label_parts))
            self._label_depth = 0
        elif path[-1] == "graph" and "data" not in path:
            self._directed.pop()
        elif path[-1] == "node" and "data" not in path:
            node = self._nodes.pop()
            self.network.add_node(node.id, next(filter(None, map(node.labels.get, LABEL_SOURCES)), None))

    def _start_graph(self, attributes: Attributes) -> None:
        if not self._directed:
            self.top_graphs += 1
            if self.top_graphs > 1:
                self.network.note("The file holds several graphs, which were read as one.")
        if "edgedefault" in attributes:
            self._directed.append(choice(attributes["edgedefault"], EDGE_DEFAULTS))
        elif self._directed:
            self._directed.append(self._directed[-1])
        else:
            self.network.note("The graph has no edgedefault, and was taken as directed.")
            self._directed.append(True)

    def _add_edge(self, attributes: Attributes) -> None:
        if not self._directed:
            raise Malformed("<edge> is outside any <graph>")
        own = attributes.get("directed")
        self.network.add_edge(
            required(attributes, "source", "edge"),
            required(attributes, "target", "edge"),
            self._directed[-1] if own is None else choice(own, BOOLEANS),
        )

    def _start_within_data(self, path: list[str], attributes: Attributes) -> None:
        if path[path.index("data") - 1] != "node" or not self._nodes:
            return
        if path[-1] in YED_LABEL_ELEMENTS:
            self._collect(YED_LABEL, path)
        elif path[-1] == "Label":
            self._keep_label(YED_LABEL, attributes.get("Text", ""))

    def _collect(self, source: str, path: list[str]) -> None:
        if source in LABEL_SOURCES:
            self._label_source, self._label_depth, self._label_parts = source, len(path), []

    def _keep_label(self, source: str, text: str) -> None:
        if text.strip():
            self._nodes[-1].labels.setdefault(source, text.strip())
