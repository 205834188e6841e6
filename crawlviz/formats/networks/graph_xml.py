"""Reading GraphML and GEXF. networkx loses the order and orientation of edges, and rejects some of Gephi's files.

In both, nested nodes are flattened and an edge may override its graph's direction. Ports, weights and
times are ignored: a dynamic graph is read with everything that it ever holds.
"""

from collections.abc import Mapping

from crawlviz.formats.network import BOOLEANS, Malformed
from crawlviz.formats.networks.xml_stream import Attributes, XmlReader
from crawlviz.formats.reading import excerpt

YED_LABEL = "yEd label"
LABEL_SOURCES = ("label", YED_LABEL, "name")  # Best first.
EDGE_DEFAULTS = {"directed": True, "undirected": False}
EDGE_TYPES = EDGE_DEFAULTS | {"mutual": False}
# The earliest GEXF files spell the same three like this.
EDGE_TYPES |= {"dir": True, "sim": False, "simple": False, "dou": False, "double": False}


class GraphML(XmlReader):
    format_name = "GraphML"

    def __init__(self, swap: bool) -> None:
        super().__init__(swap)
        self._key_names: dict[str, str] = {}
        self._directed: list[bool] = []  # For each open graph.
        self._nodes: list[tuple[str, dict[str, str]]] = []  # The open ones, with their labels by source.
        self._label_source = ""
        self._label_depth = 0  # Of the element whose text is being collected.
        self._label_parts: list[str] = []

    def start(self, tag: str, attributes: Attributes) -> None:
        in_data = "data" in self.path
        super().start(tag, attributes)
        key = attributes.get("key", "")
        match self.path[-1]:
            case _ if in_data:  # Data may hold any XML, so a <node> there is no node.
                self._start_within_data(attributes)
            case "key":
                key = attributes.get("id", "")
                self._key_names[key] = attributes.get("attr.name", key)
            case "graph":
                self._start_graph(attributes.get("edgedefault"))
            case "node":
                self._nodes.append((self.required(attributes, "id"), {}))
                self.network.add_node(attributes["id"])
            case "edge" if self._directed:
                own = attributes.get("directed")
                self.add_edge(attributes, self._directed[-1] if own is None else _choice(own, BOOLEANS))
            case "edge":
                raise Malformed("stray_edge")
            case "data" if self.path[-2] == "node":
                self._collect(self._key_names.get(key, key).lower())
            case "hyperedge" | "locator" as name:
                raise Malformed(name)

    def data(self, text: str) -> None:
        if len(self.path) == self._label_depth:
            self._label_parts.append(text)

    def end(self, tag: str) -> None:
        path = self.path
        if len(path) == self._label_depth:
            self._keep_label(self._label_source, "".join(self._label_parts))
            self._label_depth = 0
        elif path[-1] == "graph" and "data" not in path:
            self._directed.pop()
        elif path[-1] == "node" and "data" not in path:
            node, labels = self._nodes.pop()
            self.network.add_node(node, next(filter(None, map(labels.get, LABEL_SOURCES)), None))
        super().end(tag)

    def _start_graph(self, default: str | None) -> None:
        if not self._directed:
            self.graphs += 1
            if default is None:
                self.network.note("no_edgedefault")
        inherited = self._directed[-1] if self._directed else True
        self._directed.append(inherited if default is None else _choice(default, EDGE_DEFAULTS))

    def _start_within_data(self, attributes: Attributes) -> None:
        if self.path[self.path.index("data") - 1] != "node" or not self._nodes:
            return
        if self.path[-1] in ("NodeLabel", "Label.Text"):
            self._collect(YED_LABEL)
        elif self.path[-1] == "Label":
            self._keep_label(YED_LABEL, attributes.get("Text", ""))

    def _collect(self, source: str) -> None:
        if source in LABEL_SOURCES:
            self._label_source, self._label_depth, self._label_parts = source, len(self.path), []

    def _keep_label(self, source: str, text: str) -> None:
        if text.strip():
            self._nodes[-1][1].setdefault(source, text.strip())


class Gexf(XmlReader):
    format_name = "GEXF"
    _default_type: str | None = None

    def start(self, tag: str, attributes: Attributes) -> None:
        super().start(tag, attributes)
        match self.path[-1]:
            case "graph":
                self.graphs += 1
                self._default_type = attributes.get("defaultedgetype")
                if attributes.get("mode") == "dynamic":
                    self.network.note("dynamic")
            case "node":
                self.network.add_node(self.required(attributes, "id"), attributes.get("label"))
            case "edge":
                edge_type = attributes.get("type") or self._default_type
                if not edge_type:
                    self.network.note("no_defaultedgetype")
                self.add_edge(attributes, _choice(edge_type or "undirected", EDGE_TYPES))


def _choice(typed: str, meanings: Mapping[str, bool]) -> bool:
    try:
        return meanings[typed.strip().lower()]
    except KeyError:
        raise Malformed("direction", found=excerpt(typed), choices=", ".join(meanings)) from None
