"""A damaged or oversized network file is refused with its cause."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

from crawlviz.errors import InputError
from crawlviz.formats import limits, read_bytes

FIXTURES = Path(__file__).parents[2] / "fixtures" / "link-files"
SAMPLES = ["undirected.graphml", "gephi_v13.gexf", "duplicate_edges.gml", "chains_groups.dot", "pajek.net"]
GROUP = "{" + " ".join(map(str, range(3000))) + "}"

REFUSALS = {
    "line 3: the file is cut off": "\n<gexf>\n<graph>",
    "line 2: <edge> has no target": '<gexf><graph>\n<edge source="a"/></graph></gexf>',
    "line 1: .*write & as &amp;": '<gexf><node id="?a&b"/></gexf>',
    "given to both 'a' and 'b'": '<gexf><node id="1" label="a"/><node id="1" label="b"/></gexf>',
    "direction 'both'": '<graphml><graph edgedefault="both"/></graphml>',
    "hyperedge": "<graphml><graph><hyperedge/></graph></graphml>",
    "has no <graph>": "<graphml/>",
    "may declare entities": '<!DOCTYPE gexf [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><gexf>&b;</gexf>',
    "'b' not defined": '<!DOCTYPE gexf SYSTEM "absent.dtd"><gexf><graph><node id="a&b;"/></graph></gexf>',
    "line 2: its DOCTYPE": '<!DOCTYPE gexf>\n<!DOCTYPE gexf [<!ENTITY a "aa">]><gexf>&a;</gexf>',
    "line 2: the edge has no target": "graph [\nedge [ source 1\n]\n]",
    "line 2: a quote is never closed": 'graph [ node [\nlabel "a ] ]',
    "line 2: a second graph": "digraph { a }\ndigraph { b }",
    "line 2: the edges of a graph are written --": "graph {\na -> b }",
    "line 1: a URL must be in quotes": "digraph { a -> http://b\nc }",
    "expected '{', not 'site'": "digraph my site {\na -> b\n}",
    "line 1: expected .Vertices": "My site\n*Vertices 2\n*Arcs\n1 2",
    "line 1: expected 'graph' or 'digraph'": "My site\ndigraph {\na -> b\n}",
    "a name with a dot": "digraph { page.1 -> b }",
    "cut off where '}'": "digraph { a -> b",
    "5,000,000 links": f"digraph {{ {GROUP} -> {GROUP} }}",
    "line 3: there is no vertex 3": "*Vertices 2\n*Arcs\n1 3",
    "line 3: vertex 1 is listed twice": "*Vertices 2\n1 a\n1 b",
    "fewer than its 2 × 2 cells": "*Vertices 2\n*Matrix\n0 1",
    "line 1: 999,999,999 vertices are past the limit": "*Vertices 999999999",
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_the_cause(cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(REFUSALS[cause].encode())


@pytest.mark.parametrize(("opening", "level"), [("<gexf>", "<a>"), ("graph [ ", "a [ "), ("digraph {", "{")])
def test_deep_nesting_is_refused(opening, level):
    with pytest.raises(InputError, match="nested deeper"):
        read_bytes((opening + level * 5000).encode())


@pytest.mark.parametrize("ending", [b"", b'"/></gexf>'])
def test_an_endless_tag_is_refused(ending):
    with pytest.raises(InputError, match="a tag is longer"):
        read_bytes(b'<gexf><node id="' + b"a" * 11_000_000 + ending)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("fault", ["<node/>", "<node id=1/>"])
def test_the_line_is_exact_far_into_xml(line_end, fault):
    with pytest.raises(InputError, match="line 70001:"):
        read_bytes(f"<gexf><graph>{line_end * 70_000}{fault}{line_end * 3}</graph></gexf>".encode())


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_link_limit_is_exact(sample, monkeypatch):
    data = (FIXTURES / sample).read_bytes()
    links = read_bytes(data).graph.link_count
    monkeypatch.setattr(limits, "MAX_LINKS", links)
    assert read_bytes(data).graph.link_count == links
    monkeypatch.setattr(limits, "MAX_LINKS", links - 1)
    with pytest.raises(InputError, match="limit of"):
        read_bytes(data)


@pytest.mark.parametrize(
    "text",
    [
        "*Vertices 2\n*Arcslist\nbroken\n1 2 2 2 2",
        "*Vertices 2\n*Edges\nbroken\n1 2",
        '<graphml><graph edgedefault="undirected"><edge broken/><edge broken/>',
    ],
)
def test_too_many_links_are_refused_before_parsing(text, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINKS", 3)
    with pytest.raises(InputError, match="limit of 3 links"):
        read_bytes(text.encode())


@pytest.mark.parametrize("sample", SAMPLES)
def test_damage_gives_a_sound_graph_or_a_refusal(sample):
    chance = random.Random(sample)
    original = (FIXTURES / sample).read_bytes()
    for _ in range(400):
        data = bytearray(original)
        for _ in range(chance.randint(1, 3)):
            place, elsewhere = chance.randrange(len(data)), chance.randrange(len(original))
            patch = chance.choice([b"", chance.randbytes(1), original[elsewhere:][: chance.randint(1, 30)]])
            data[place : place + chance.randint(0, 8)] = patch
        with suppress(InputError):
            pages = read_bytes(bytes(data)).graph.pages
            assert all(page and page == page.strip() for page in pages)
            assert all(target in pages for links in pages.values() for target in links)
