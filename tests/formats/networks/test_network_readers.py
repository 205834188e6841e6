"""What each network format's files mean."""

import pytest

from crawlviz.formats import ReadOptions, read_bytes
from crawlviz.formats.document import Document
from crawlviz.formats.network import name_nodes
from crawlviz.formats.readers import NETWORK_READERS

CAFE = {
    "GraphML": '<graphml><graph edgedefault="directed"><edge source="café" target="007"/></graph></graphml>',
    "GEXF": '<gexf><graph defaultedgetype="directed"><edge source="café" target="007"/></graph></gexf>',
    "GML": 'graph [\nnode [ id 1 label "café" ] node [ id 007 ] edge [ source 1 target 007 ] directed 1 ]',
    "DOT": "digraph {\ncafé -> 007 }",
    "Pajek": '*Vertices 2\n1 "café"\n2 007\n*Arcs\n1 2',
}


def pages(text):
    return read_bytes(text.encode()).graph.pages


@pytest.mark.parametrize(
    "text",
    [
        '<graphml><graph edgedefault="undirected"><edge source="a" target="a"/></graph></graphml>',
        '<gexf><graph><edge source="a" target="a"/></graph></gexf>',
        'graph [ node [ id 1 label "a" ] edge [ source 1 target 1 ] ]',
        "graph { a -- a }",
        '*Vertices 1\n1 "a"\n*Edges\n1 1',
        '{"directed": false, "nodes": [{"id": "a"}], "links": [{"source": "a", "target": "a"}]}',
        "Source,Target,Type\na,a,Undirected",
        "a <-> a",
    ],
)
def test_an_undirected_self_link_is_one_link_in_every_format(text):
    assert pages(text) == {"a": ["a"]}


@pytest.mark.parametrize("name", CAFE)
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(name, codec, line_end):
    reading = read_bytes(f"\n{CAFE[name]}\n".replace("\n", line_end).encode(codec))
    assert (reading.format, reading.graph.pages) == (name, {"café": ["007"], "007": []})


@pytest.mark.parametrize("text", CAFE.values())
def test_a_chosen_encoding_and_swap(text):
    reading = read_bytes(text.encode("cp850"), ReadOptions(encoding="cp850", swap=True))
    assert reading.graph.pages == {"café": [], "007": ["café"]}
    assert "Every link was turned round." in reading.notes


def test_a_declared_encoding_beats_a_guess():
    text = '<?xml version="1.0" encoding="KOI8-R"?><gexf><graph><node id="дом"/></graph></gexf>'
    assert read_bytes(text.encode("koi8-r")).graph.pages == {"дом": []}
    assert pages(text) == {"дом": []}


@pytest.mark.parametrize(
    "text",
    [
        "graph,tree\ntree,leaf",
        "graph tree\ntree leaf",
        "graph\ttree\t1",
        "digraph -> tree",
        "graph tree {}\ntree leaf {}",
        "graph tree {'weight': 1}",
        "graph [draft],tree",
        "graph [first draft],tree",
        "graph = {'a': ['b']}",
        'graph = {\n"a": ["b"]}',
        "*vertices,b",
    ],
)
def test_lookalikes_are_left_to_other_readers(text):
    assert not any(recognises(Document(text.encode())) for recognises, _ in NETWORK_READERS)


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ({"http://a/": "Home", "http://b/": "Home"}, ["http://a/", "http://b/"]),
        ({"1": " Home ", "2": "Home", "3": " "}, ["Home [1]", "Home [2]", "3"]),
        ({"1": "a", "2": "a", "3": "a [1]"}, ["a [1] [1]", "a [2]", "a [1]"]),
        ({"a": None, "a ": None}, ["a [a]", "a [a ]"]),
    ],
)
def test_nodes_never_share_a_name(labels, names):
    assert list(name_nodes(labels).values()) == names


def test_graphml_from_yed_with_a_group():
    assert pages("""<!-- drawn --><!DOCTYPE graphml SYSTEM "absent.dtd">
        <graphml xmlns:y="http://www.yworks.com/xml/graphml"><key id="d6" yfiles.type="nodegraphics"/>
        <graph edgedefault="directed">
          <edge source="n0::n0" target="n1"><data key="d9"><y:Label Text="no page"/></data></edge>
          <node id="n0"><data key="d6"><y:NodeLabel>Blog<y:LabelModel> </y:LabelModel></y:NodeLabel></data>
            <graph edgedefault="undirected">
              <node id="n0::n0"><data key="d6"><y:NodeLabel/><y:NodeLabel>Post</y:NodeLabel></data></node>
              <edge source="n0::n0" target="n0"/>
            </graph></node>
          <node id="n1"><data key="d7"><node id="decoy"/></data></node>
          <edge source="n0" target="n1"/><edge source="n1" target="n0" directed="false"/>
        </graph></graphml>""") == {"Blog": ["Post", "n1", "n1"], "Post": ["n1", "Blog"], "n1": ["Blog"]}


def test_graphml_prefers_a_label_to_a_name():
    assert pages("""<graphml><key id="k" attr.name="name"/><key id="l" attr.name="Label"/><graph>
        <node id="0"><data key="k">name</data><data key="l"><![CDATA[a&b]]></data></node>
        <node id="1"><data key="k">name</data></node></graph></graphml>""") == {"a&b": [], "name": []}


def test_xml_may_use_a_prefix_it_never_declares_and_hold_a_large_picture():
    node = f'<node id="a&amp;b"><viz:shape>{"A" * 11_000_000}</viz:shape></node>'
    assert pages(f"<gexf><graph>{node}</graph></gexf>") == {"a&b": []}


def test_gexf_says_what_it_assumed():
    reading = read_bytes(b"""<g:gexf xmlns:g="urn:any"><g:graph><g:nodes>
        <g:node id="1" label="a"><g:nodes><g:node id="2" label="b"/></g:nodes></g:node></g:nodes><g:edges>
        <g:edge source="1" target="2"/><g:edge source="1" target="9" type="directed"/>
        <g:edge source="2" target="9" type="mutual"/></g:edges></g:graph></g:gexf>""")
    assert reading.graph.pages == {"a": ["b", "9"], "b": ["a", "9"], "9": ["b"]}
    assert reading.notes == (
        "The graph has no defaultedgetype, which in GEXF means undirected.",
        "Each undirected edge became two links.",
        "Added 1 page that only an edge names, such as '9'.",
    )


def test_dot_from_igraph_is_named_by_name():
    assert pages("digraph { 0 [name=a]; 1 [name=x, label=b]; 1 [color=red]; 0 -> 1 }") == {
        "a": ["b"],
        "b": [],
    }


def test_gml_from_yed_is_undirected_unless_it_says_otherwise():
    assert pages("""# a comment
        Creator "yFiles"
        Version 2.2
        graph
        [ node [ id 0 graphics [ id 5 label "no" x -1.5e3 ] LabelGraphics [ text "#a [b]" ] ]
          node [ id 1 label "?a&copy=2&amp;b&notme;" ]
          edge [ target 1 source 0 ] ]""") == {
        "#a [b]": ["?a&copy=2&b&notme;"],
        "?a&copy=2&b&notme;": ["#a [b]"],
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("digraph{a->{c b}->a;a->a}", {"a": ["c", "b", "a"], "c": ["a"], "b": ["a"]}),
        ("digraph { a, b -> c }", {"a": ["c"], "b": ["c"], "c": []}),
        ("digraph { a -> { b -> c } }", {"a": ["b", "c"], "b": ["c"], "c": []}),
        ("digraph { subgraph s {a} subgraph s {b} -> c }", {"a": ["c"], "b": ["c"], "c": []}),
        ("STRICT DiGraph G { a -> b; a -> b; b -> a }", {"a": ["b"], "b": ["a"]}),
        ("strict graph { a -- b; b -- a }", {"a": ["b"], "b": ["a"]}),
        ("graph { 1--2 -- -1.5 }", {"1": ["2"], "2": ["1", "-1.5"], "-1.5": ["2"]}),
        ('digraph { a:out:ne -> "node":"in" }', {"a": ["node"], "node": []}),
        ('digraph { "a" + "b" -> "c\\\nd\\"" }', {"ab": ['cd"'], 'cd"': []}),
        ("digraph { <a<i>//</i>> -> edges }", {"a<i>//</i>": ["edges"], "edges": []}),
        ('digraph { 1 [label="Home"] 1 -> 2 [label=x] 2 [label="p\\N"] }', {"Home": ["p2"], "p2": []}),
        ("digraph { 1 [shape=box][label=<<b>A</b><br/>&amp; B>] }", {"A & B": []}),
        ('# 1 "x"\n/**/digraph { // a -> b\n  # c\n k=v; edge [a=b] "}" }', {"}": []}),
    ],
)
def test_dot(text, expected):
    assert pages(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*Network n\n*Vertices 3\n*Arcslist\n1 3 2 3\n2", {"1": ["3", "2", "3"], "2": [], "3": []}),
        ("*Vertices 3\n*Edgeslist\n1 2 3", {"1": ["2", "3"], "2": ["1"], "3": ["1"]}),
        ("*Vertices 2\n*Matrix\n1 0.5\n0\n0", {"1": ["1", "2"], "2": []}),
        ("*Vertices 3 1\n*Matrix\n0 1", {"1": ["3"], "2": [], "3": []}),
        ('*Vertices 2\n0 a\n1 "a"\n*Arcs :1 "likes"\n0 1', {"a [0]": ["a [1]"], "a [1]": []}),
        ("*Vertices 2\n*Arcs\n7: 1 2\n*Partition p\n*Vertices 2\n1\n1", {"1": ["2"], "2": []}),
    ],
)
def test_pajek(text, expected):
    assert pages(text) == expected
