from itertools import pairwise

from hypothesis import given

from crawlviz.graph import shape as shape_module
from crawlviz.graph.generate import generate
from crawlviz.graph.reach import cut_off_by, reach
from crawlviz.graph.shape import Shape, find_shape
from tests.support import graphs


def test_a_small_site():
    pages = {
        "home": ["home", "a", "b"],
        "a": ["c", "shared"],
        "b": ["shared", "b", "b"],
        "c": ["d", "home"],
        "shared": [],
        "d": [],
        "orphan": ["orphan", "d"],
    }
    shape = find_shape(pages, ["home"])
    assert shape == Shape([1, 2, 2, 1], 3, [3, 1], ["home", "a", "c", "home"], {"a": 2, "c": 1})
    assert list(shape.cuts_off) == ["a", "c"]


def test_graphs_with_next_to_nothing():
    assert find_shape({}, []) == Shape([], 0, [], [], {})
    assert find_shape({"a": []}, ["a"]) == Shape([1], 0, [], [], {})
    assert find_shape({"a": ["a"]}, ["a"]) == Shape([1], 1, [1], ["a", "a"], {})


@given(graphs)
def test_it_agrees_with_losing_each_page_in_turn(graph):
    pages, start = graph.pages, list(graph.pages)[:2]
    shape = find_shape(pages, start)
    cut = {
        page: len(cut_off_by(pages, [], start, [page])) for page in reach(pages, start) if page not in start
    }
    assert shape.cuts_off == {page: count for page, count in cut.items() if count}
    assert sum(shape.cycle_groups) == sum(page in reach(pages, pages[page]) for page in reach(pages, start))
    assert all(target in pages[source] for source, target in pairwise(shape.example_cycle))


def test_dominators_are_left_out_when_they_could_take_too_long(monkeypatch):
    monkeypatch.setattr(shape_module, "MAX_CLIMB", 1000)
    graph = generate("ring", 100)
    shape = find_shape(graph.pages, graph.start)
    assert (shape.cuts_off, shape.cycle_groups, len(shape.pages_at_depth)) == (None, [100], 100)
