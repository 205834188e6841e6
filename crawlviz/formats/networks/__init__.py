"""The formats of network tools: GraphML, GEXF, GML, DOT and Pajek.

In all of them links keep the file's order, repeats and self-links stay, and an undirected edge is two
links. A file may give at most `limits.MAX_LINKS`. Each module states its own further limits.
"""

from collections.abc import Callable, Mapping

from crawlviz.formats.networks import dot, gexf, gml, graphml, pajek, writing
from crawlviz.graph.model import LinkGraph

NETWORK_READERS = (
    (graphml.recognises, graphml.read),
    (gexf.recognises, gexf.read),
    (gml.recognises, gml.read),
    (dot.recognises, dot.read),
    (pajek.recognises, pajek.read),
)

NETWORK_WRITERS: Mapping[str, Callable[[LinkGraph], bytes]] = {
    ".graphml": writing.write_graphml,
    ".gexf": writing.write_gexf,
    ".dot": writing.write_dot,
}
