import json
from contextlib import suppress
from random import Random

import networkx as nx
import pytest

from crawlviz.errors import InputError
from crawlviz.formats import AmbiguousColumns, ReadOptions, read_bytes

CHAIN = {"a": ["b"], "b": ["c"], "c": []}
NETWORK = nx.DiGraph(CHAIN)
EDGES = [{"source": "a", "target": "b"}, {"source": "b", "target": "c"}]
SHAPES = [
    CHAIN,
    {"graph": CHAIN, "start": "a"},
    {"a": {"b": 1}, "b": {"c": {"weight": 2}}},
    {"a": {"title": "A", "links": ["b"]}, "b": {"links": [{"url": "c"}]}, "c": {"title": "C"}},
    [["a", "b"], ["b", "c", 0.5]],
    [["to", "from"], ["b", "a"], ["c", "b"]],
    EDGES,
    {"edges": [["a", "b"], ["b", "c"]]},
    {"source": ["a", "b"], "target": ["b", "c"]},
    [{"url": "a", "referer": None}, {"url": "b", "referer": "a"}, {"url": "c", "referer": "b"}],
    [{"url": "a", "links": ["b"], "tags": ["x"]}, {"url": "b", "links": ["c"], "size": float("nan")}],
    [{"url": "b", "inlinks": ["a"]}, {"url": "c", "inlinks": ["b"]}],
    [{"url": "a", "links_url": "b"}, {"url": "b", "links_url": "c"}, {"url": "c", "links_url": float("nan")}],
    [{"id": page, "url": f"/{page}", "links": links} for page, links in CHAIN.items()],
    {"pages": [{"url": "a", "outlinks": ["b"]}, {"url": "b", "outlinks": ["c"]}]},
    {"name": "a", "children": [{"name": "b", "children": [{"name": "c"}]}]},
    nx.node_link_data(NETWORK, edges="edges"),
    nx.adjacency_data(NETWORK),
    nx.cytoscape_data(NETWORK),
    [{"data": data} for data in [{"id": "a"}, *EDGES]],
    {"graph": {"nodes": {"a": {}, "b": {}, "c": {}}, "edges": EDGES}},
    {"nodes": [{"id": n} for n in "abc"], "links": [{"source": 0, "target": 1}, {"source": 1, "target": 2}]},
    {
        "nodes": [{"id": 2, "label": "b"}, {"id": 1, "label": "a"}, {"id": 0, "label": "c"}],
        "edges": [{"from": 1, "to": 2}, {"from": 2, "to": 0}],
    },
    {
        "nodes": [{"url": "a", "title": "A"}],
        "edges": [{"parent_url": "a", "child_url": "b"}, {"parent_url": "b", "child_url": "c"}],
    },
]


def pages(value, **options):
    text = value if isinstance(value, str) else json.dumps(value)
    return read_bytes(text.encode(), ReadOptions(**options)).graph.pages


@pytest.mark.parametrize("value", SHAPES)
def test_shapes(value):
    assert pages(value) == CHAIN


@pytest.mark.parametrize(
    "text",
    [
        "{'a': {'b'}, 'b': ('c',), 'c': set()}",
        '{"a": ["b"],  # home\n "b": ["c"],}',
        "import os\nweb = {'a': ['b'], 'b': ['c']}\nseen = []\nraise SystemExit",
        "nodes = ['a', 'b', 'c']\nedges = [('a', 'b'), ('b', 'c')]",
        "[('a', 'b'), ('b', 'c')]",
        "# old line ends\rg = {'a': ['b'],\r'b': ['c']}",
        "graph = {'a': [('b', 2)], 'b': [('c', 1)]}",
        "defaultdict(<class 'list'>, {'a': ['b'], 'b': ['c']})",
        '"""My site."""\ngraph = {\n"a": ["b"],\n"b": ["c"],\n}',
        "const graph = {a: ['b'], b: ['c']};",
        '{"from": "a", "to": "b"}\n{"from": "b", "to": "c"}\n',
    ],
)
def test_python_and_json_lines(text):
    assert pages(text) == CHAIN


@pytest.mark.parametrize("name", ["links", "nodes", "format", "pages", "data", "graph", "url"])
def test_a_page_named_like_a_key(name):
    assert pages({name: ["a"], "a": [name]}) == {name: ["a"], "a": [name]}


def test_a_pair_of_numbers_on_each_line():
    assert pages("[1, 2]\n[2, 3]") == {"1": ["2"], "2": ["3"], "3": []}


def test_nodes_that_share_a_label_stay_apart():
    value = {"nodes": [{"id": 1, "label": "x"}, {"id": 2, "label": "x"}], "edges": [[1, 2]]}
    assert pages(value) == {"x [1]": ["x [2]"], "x [2]": []}


def test_unfamiliar_keys_are_asked_for():
    value = [{"x": "b", "y": "a"}, {"x": "c", "y": "b"}]
    with pytest.raises(AmbiguousColumns) as refusal:
        pages(value)
    assert refusal.value.columns == ("x", "y")
    assert pages(value, source_column="y", target_column="x") == CHAIN


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"name": "a package", "version": "1"}, "no graph in a known shape"),
        ({"a": {"status": 200}}, "no graph in a known shape"),
        ({"a": {"a": 0, "b": 1}, "b": {"a": 0, "b": 0}}, "adjacency matrix"),
        ("('a', 'b')\n('b', 'c')", "one dict or list"),
        ({"a": [True]}, "'a' has true where a page name"),
        ([["a", "b", "c"]], "Item 1 is not a pair"),
        ({"nodes": [{"name": "a"}], "links": [[0, 5]]}, "names '5'"),
        ({"nodes": ["a", "a"], "links": []}, "More than one node"),
        ('{"url": "a", "links": []}\n{"url": "b", "li', "cut off at line 2"),
        ("g = {'a': ['b'],\n 'a': []}", "Line 2 repeats the key 'a'"),
        ("g = {'a': [print('b')]}", "Line 1 holds code"),
        ("g = {'a': ['b']}\nh = {'c': ['d']}", "one dict or list"),
    ],
)
def test_refusals_name_the_cause(value, cause):
    with pytest.raises(InputError, match=cause):
        pages(value)


def with_wrong_parts(value, random):
    if random.random() < 0.1:
        return random.choice([None, True, 0, 1.5, "", "a", [], {}, [[]], [{}], {"data": {}}, [value]])
    if isinstance(value, dict):
        return {key: with_wrong_parts(part, random) for key, part in value.items() if random.random() < 0.95}
    return [with_wrong_parts(part, random) for part in value] if isinstance(value, list) else value


@pytest.mark.parametrize("value", SHAPES)
def test_wrong_types_give_a_graph_or_a_refusal(value):
    random = Random(1)
    for _ in range(100):
        with suppress(InputError):
            found = pages(json.dumps(with_wrong_parts(value, random)))
            assert all(target in found for links in found.values() for target in links)
