import networkx as nx
import pytest

from crawlviz.errors import InputError
from crawlviz.formats import ReadOptions, limits, read_bytes

FORK = {"a": ["b", "c"], "b": ["c"], "c": []}
NUMBERED = {"1": ["2", "3"], "2": ["3"], "3": []}


def pages(text, **options):
    return read_bytes(text.encode(), ReadOptions(**options)).graph.pages


FORKS = [
    "a -> b, c\nb -> c\nc",
    "a->b->c\na->c",
    "a → [b, c]; c <- b;",
    "```mermaid\ngraph TD\n  a --> b\n  a --> c\n  b --> c\n```",
    "a -> b\na, b => c",
    "- a -> b, c\n- b -> c",
    "a b\na c\nb c",
    "% links\na  b 0.5\r\na c\r\nb c 2",
    "to from\nb a\nc a\nc b",
    "a b {}\na c {'weight': 2, 'kind': 'nav'}\nb c {}",
    "a b c\nb c",
    "My site links\na b\na c\nb c",
    "| from | to |\n|---|---|\n| a | b |\n| a | c |\n| b | c |",
    "a: b c\nb: c\nc:",
    "a: b, c\nb: c",
    "a:b,c\nb:c",
    "a: ['b', 'c']\nb: ['c']",
    "a:\n  - b\n  - c\nb:\n  - c",
    "1 a\n2 b\n3 c\n#\n1 2 nav\n1 3\n2 3",
    "n 0 a\nn 1 b\nn 2 c\ne 0 1\ne 0 2\ne 1 2",
    "id,name\n1,a\n2,b\n3,c\nfrom,to\n1,2\n1,3\n2,3",
    "3\t3\n1\ta\n2\tb\n3\tc\n1\t2\n1\t3\n2\t3",
    "from,to,anchor\na,b,Next ->\na,c,<- Back\nb,c,Next ->",
]


@pytest.mark.parametrize("text", FORKS)
def test_ways_to_type_a_graph(text):
    assert pages(text) == FORK


@pytest.mark.parametrize(
    "text",
    [
        "1 2 7\n1 3 1\n2 3 4",
        "1 2 3\n2 3\n3",
        "u v w\n1 2 7\n1 3 1\n2 3 4",
        "1 2\n1\t3\n2 3",
        "1: 2 3\n2: 3",
        "%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 2\n1 3\n2 3",
        "%MatrixMarket matrix coordinate real general\n3\t3\t3\n1\t2\t1e-3\n1\t3\t1\n2\t3\t1",
    ],
)
def test_numbered_pages(text):
    assert pages(text) == NUMBERED


@pytest.mark.parametrize("graph", [FORK, NUMBERED])
@pytest.mark.parametrize("delimiter", " \t,;")
@pytest.mark.parametrize("attributes", [{}, {"weight": 2}, {"weight": 2, "anchor": "Read more"}])
def test_edge_lists_from_networkx(graph, delimiter, attributes):
    network = nx.DiGraph((page, target, attributes) for page in graph for target in graph[page])
    assert pages("\n".join(nx.generate_edgelist(network, delimiter))) == graph


@pytest.mark.parametrize("text", ["a <-> b", "a -- b", "a: b\nb: a"])
def test_both_ways(text):
    assert pages(text) == {"a": ["b"], "b": ["a"]}


@pytest.mark.parametrize("edges", ["1\t2", "1\t2\n2\t1"])
def test_a_file_that_says_it_is_undirected(edges):
    assert pages(f"# Undirected graph: x\n{edges}") == {"1": ["2"], "2": ["1"]}


def test_colons_inside_names():
    assert pages("a:80,b\nc:80,b") == {"a:80": ["b"], "b": [], "c:80": ["b"]}


def test_a_line_of_counts_is_no_link():
    assert pages("3 4\n1 2\n1 3\n2 3\n3 3") == NUMBERED | {"3": ["3"]}


@pytest.mark.parametrize("between", [" ", " -> ", ": "])
def test_punctuation_inside_urls(between):
    assert pages(f"http://x/a,b{between}http://x/c,d#e")["http://x/a,b"] == ["http://x/c,d#e"]


@pytest.mark.parametrize("text", ['"About us" "Our team"', "About us -> Our team", "About us: Our team,"])
def test_names_with_spaces(text):
    assert pages(text) == {"About us": ["Our team"], "Our team": []}


@pytest.mark.parametrize("text", ["b a", "b -> a", "b: a"])
def test_swap(text):
    assert pages(text, swap=True) == {"a": ["b"], "b": []}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a -> b\n-> c", "Line 2 has an arrow with no page"),
        ("a -> b\nb, c", "Line 2 has several names"),
        ("a -> b [color=red]", "Line 1: can't read"),
        ("1 /a\n2 /b\n1 2\n2 9", "Line 4 uses the id '9'"),
        ("0 1 0\n0 0 1\n1 0 0", "adjacency matrix"),
        ("0.0 1.0 0.0\n0.0 0.0 1.0\n1.0 0.0 0.0", "adjacency matrix"),
        ("a - b\nb - c", "because of '-'"),
        ("1 2 3\n2 4 5", "Can't tell"),
        ("Dear all,\nhere are the links.\nSee you on Monday at ten.", "Line 1 doesn't read as links"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        pages(text)


@pytest.mark.parametrize("text", FORKS)
def test_link_limit(text, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINKS", 2)
    with pytest.raises(InputError, match="limit of 2 links"):
        pages(text)
