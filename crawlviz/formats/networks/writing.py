"""Writing GraphML, GEXF and DOT. Written here because networkx regroups a page's repeated links.

Every page is declared first, in order, and the links follow in order. Start pages, settings and
positions are not saved. XML can't hold most control characters, and DOT can't hold a zero.
"""

import re
from collections.abc import Iterator, Mapping

from crawlviz.errors import InputError
from crawlviz.formats.reading import excerpt
from crawlviz.graph.model import LinkGraph

_XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_NOT_IN_DOT = r"[\x00\ud800-\udfff]"
# White space too, which a parser would otherwise turn into plain spaces.
_XML_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
)
_DOT_LABEL_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n", "\r": "&#13;"})


def write_graphml(graph: LinkGraph) -> bytes:
    ids = _xml_ids(graph, "GraphML")
    return _file(
        _XML_DECLARATION,
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        '  <key id="label" for="node" attr.name="label" attr.type="string"/>',
        '  <graph edgedefault="directed">',
        *(f'    <node id="{name}"><data key="label">{name}</data></node>' for name in ids.values()),
        *(f'    <edge source="{source}" target="{target}"/>' for source, target in _links(graph, ids)),
        "  </graph>",
        "</graphml>",
    )


def write_gexf(graph: LinkGraph) -> bytes:
    """Version 1.2, which both Gephi and networkx open."""
    ids = _xml_ids(graph, "GEXF")
    return _file(
        _XML_DECLARATION,
        '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">',
        '  <graph defaultedgetype="directed" mode="static">',
        "    <nodes>",
        *(f'      <node id="{name}" label="{name}"/>' for name in ids.values()),
        "    </nodes>",
        "    <edges>",
        *(
            f'      <edge id="{number}" source="{source}" target="{target}"/>'
            for number, (source, target) in enumerate(_links(graph, ids))
        ),
        "    </edges>",
        "  </graph>",
        "</gexf>",
    )


def write_dot(graph: LinkGraph) -> bytes:
    _check_names(graph, _NOT_IN_DOT, "DOT")
    # An id can't end in a backslash, and Graphviz takes one that begins with % for its own.
    # A label can hold anything, so then the pages are numbered and labelled.
    if any(re.search(r"[\\\r\n]|^%", page) for page in graph.pages):
        ids = {page: f"n{number}" for number, page in enumerate(graph.pages)}
        nodes = [f'  {node} [label="{page.translate(_DOT_LABEL_ESCAPES)}"];' for page, node in ids.items()]
    else:
        ids = {page: '"' + page.replace('"', '\\"') + '"' for page in graph.pages}
        nodes = [f"  {node};" for node in ids.values()]
    return _file(
        "digraph {", *nodes, *(f"  {source} -> {target};" for source, target in _links(graph, ids)), "}"
    )


def _xml_ids(graph: LinkGraph, format_name: str) -> dict[str, str]:
    _check_names(graph, _NOT_IN_XML, format_name)
    return {page: page.translate(_XML_ESCAPES) for page in graph.pages}


def _check_names(graph: LinkGraph, forbidden: str, format_name: str) -> None:
    for found in filter(None, map(re.compile(forbidden).search, graph.pages)):
        raise InputError(
            f"{format_name} can't hold the character U+{ord(found[0]):04X} in the page name "
            f"{excerpt(found.string)}. Rename the page, or save as JSON."
        )


def _links(graph: LinkGraph, ids: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    return ((ids[page], ids[target]) for page, links in graph.pages.items() for target in links)


def _file(*lines: str) -> bytes:
    return "\n".join((*lines, "")).encode()
