import math
from dataclasses import replace

import pytest
from hypothesis import given

import crawlviz
from crawlviz import InputError, LinkGraph
from crawlviz.graph import edits
from crawlviz.graph.layout import PAGE_GAP, place_pages
from crawlviz.graph.spellings import normalize_url
from tests.support import SAMPLES, graphs

GRAPH = replace(
    LinkGraph.of({"a": ["b", "a", "b"], "b": ["a"]}, start=["a"]), positions={"a": (0, 0), "b": (99, 0)}
)


def test_a_rename_follows_links_start_and_position():
    renamed = edits.rename_page(GRAPH, "a", " z ")
    assert list(renamed.pages.items()) == [("z", ["b", "z", "b"]), ("b", ["z"])]
    assert (renamed.start, renamed.positions["z"]) == (("z",), (0, 0))
    assert GRAPH.pages["a"] == ["b", "a", "b"]


def test_deleting_a_page_takes_its_links():
    assert edits.delete_page(GRAPH, "a") == LinkGraph({"b": []}, positions={"b": (99, 0)})


def test_deleting_a_repeated_link_takes_the_last():
    assert edits.delete_link(GRAPH, "a", "b").pages["a"] == ["b", "a"]


@pytest.mark.parametrize(
    ("edit", "arguments", "cause"),
    [
        (edits.rename_page, ("a", "b"), "already a page named 'b'"),
        (edits.rename_page, ("a", "  "), "can't be empty"),
        (edits.add_page, ("b ", (0, 0)), "already a page"),
        (edits.add_link, ("a", "gone"), "no page named 'gone'"),
        (edits.delete_link, ("b", "b"), "has no link"),
        (edits.toggle_start, ("a",), "needs a start page"),
    ],
)
def test_an_impossible_edit_is_refused(edit, arguments, cause):
    with pytest.raises(InputError, match=cause):
        edit(GRAPH, *arguments)


@given(graphs)
def test_the_table_holds_the_whole_graph(graph):
    assert list(edits.from_rows(edits.as_rows(graph.pages)).items()) == list(graph.pages.items())


def test_the_order_column_reorders_links():
    rows = [("a", "new", None), ("a", "b", 1), ("a", "c", 0.5), (None, None, None)]
    assert edits.from_rows(rows)["a"] == ["c", "b", "new"]
    with pytest.raises(InputError, match="Row 2 has the target 'b' but no source"):
        edits.from_rows([("a", None, None), (" ", "b", 1)])


@pytest.mark.parametrize("added", [3, 100])
def test_pages_added_in_bulk_get_room_and_move_no_other(added):
    new = [f"n{i}" for i in range(added)]
    positions = place_pages(edits.replace_pages(GRAPH, LinkGraph.of({"a": ["b", *new]}).pages), most=5_000)
    assert {page: positions[page] for page in "ab"} == GRAPH.positions
    assert (
        min(math.dist(positions[a], positions[b]) for a in new for b in positions if a != b) > 0.8 * PAGE_GAP
    )


@pytest.mark.parametrize(
    "spelling",
    [
        "HTTP://EXAMPLE.com/caf%c3%a9?a=1&b=2",
        "http://example.com:80/café?b=2&a=1",
        "http://example.com/caf%C3%A9?a=1&b=2#top",
    ],
)
def test_spellings_of_one_url_merge(spelling):
    assert normalize_url(spelling) == "http://example.com/caf%C3%A9?a=1&b=2"


@pytest.mark.parametrize(
    "name",
    [
        "http://www.example.com/About/",
        "https://example.com:80/",
        "http://[::1",
        "http://example.com:port/#x",
        "http:///path#x",
        "http://exa mple.com/#x",
        "ftp://EXAMPLE.com/#x",
        "Green tea#x",
    ],
)
def test_other_names_stay_as_typed(name):
    assert normalize_url(name) == name


def test_merging_saves_fetches_on_the_sample():
    graph = crawlviz.read_graph(SAMPLES / "url-spellings.json")
    plain, merged = crawlviz.run(graph), crawlviz.run(graph, normalize=True, start="https://SHOP.example/")
    assert (len(plain["fetched"]), len(merged["fetched"]), merged["links"]) == (9, 4, plain["links"])
    assert merged["merged"]["https://shop.example/about"] == [
        "https://shop.example/about",
        "https://shop.example/about#team",
    ]
