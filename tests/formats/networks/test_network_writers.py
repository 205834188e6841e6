"""What is written reads back the same, here and in networkx."""

import io
import re

import networkx as nx
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from crawlviz.errors import InputError
from crawlviz.formats import WRITERS, read_bytes
from crawlviz.graph.model import LinkGraph

AWKWARD = [
    *"\"'\\\n\r\t <>&%#{}é页😀\x85\u2028",
    "007",
    "\\N",
    "&amp;",
    "]]>",
    "->",
    "node",
    "http://a/",
    "[n0]",
]
PIECES = st.sampled_from(AWKWARD) | st.characters(exclude_categories=["Cc", "Cs", "Cn"])
NAMES = st.lists(PIECES, min_size=1, max_size=5).map("".join).map(str.strip).filter(bool)


@st.composite
def graphs(draw):
    names = draw(st.lists(NAMES, unique=True, max_size=6))
    return LinkGraph({name: draw(st.lists(st.sampled_from(names), max_size=4)) for name in names})


@pytest.mark.parametrize("extension", [".graphml", ".gexf", ".dot"])
@given(graphs())
@example(LinkGraph.of({"z\\": ["b", "a\r\nb", "b", "z\\"], "alone": [], '&lt;\\N\\"': []}))
def test_round_trip(extension, graph):
    read_back = read_bytes(WRITERS[extension](graph)).graph
    assert list(read_back.pages.items()) == list(graph.pages.items())


@pytest.mark.parametrize(("extension", "read"), [(".graphml", nx.read_graphml), (".gexf", nx.read_gexf)])
@given(graphs())
def test_networkx_opens_the_xml(extension, read, graph):
    opened = read(io.BytesIO(WRITERS[extension](graph)))
    if extension == ".graphml":
        assert all(re.fullmatch(r"[\w.:-]+", node, re.ASCII) for node in opened)  # The schema's NMTOKEN.
    opened = nx.relabel_nodes(opened, dict(opened.nodes(data="label")))
    assert list(opened) == list(graph.pages)
    assert sorted(opened.edges()) == sorted((page, to) for page, links in graph.pages.items() for to in links)


def test_dot_is_plain_to_read():
    written = WRITERS[".dot"](LinkGraph.of({"a": ["b"]}))
    assert written == b'digraph {\n  "a";\n  "b";\n  "a" -> "b";\n}\n'


@pytest.mark.parametrize("extension", [".graphml", ".gexf", ".dot"])
def test_a_name_that_the_format_cannot_hold(extension):
    with pytest.raises(InputError, match=r"can't hold the character U\+0000 in the page name 'a\\x00b'"):
        WRITERS[extension](LinkGraph.of({"a\0b": []}))
