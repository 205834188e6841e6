from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlviz import InputError, LinkGraph
from crawlviz.graph import edits, merged_edits
from crawlviz.graph.spellings import merge_spellings

URLS = [f"http://x/{path}" for path in "abc"]
urls = st.sampled_from([*URLS, "http://x/new"])
spellings = st.sampled_from([url + fragment for url in URLS for fragment in ("", "#1", "#2")])
changes = st.one_of(
    st.tuples(st.sampled_from(["add_page", "move_page"]), urls, st.just((7.0, 7.0))),
    st.tuples(st.sampled_from(["rename_page", "add_link", "delete_link"]), urls, urls),
    st.tuples(st.sampled_from(["delete_page", "toggle_start"]), urls),
)


@st.composite
def spelled_graphs(draw):
    graph = LinkGraph.of(draw(st.dictionaries(spellings, st.lists(spellings, max_size=4), min_size=1)))
    start = draw(st.lists(st.sampled_from(list(graph.pages)), min_size=1, unique=True))
    return replace(graph, start=tuple(start), positions={page: (i, 0) for i, page in enumerate(graph.pages)})


def outcome(edit, *arguments):
    try:
        return edit(*arguments)
    except InputError as error:
        return str(error)


@given(spelled_graphs(), st.lists(changes, min_size=8))
def test_the_merged_graph_changes_as_if_it_were_edited_itself(graph, changes):
    merged = merge_spellings(graph)[0]
    for name, *arguments in changes:
        expected = outcome(getattr(edits, name), merged, *arguments)
        got = outcome(getattr(merged_edits, name), graph, *arguments)
        assert (merge_spellings(got)[0] if isinstance(got, LinkGraph) else got) == expected


def test_an_edit_keeps_the_spellings_as_typed():
    graph = LinkGraph.of({"http://x/a#1": ["HTTP://x/b"], "http://x/a": ["http://x/b#2"]})
    edited = merged_edits.add_link(graph, "http://x/b", "http://x/a")
    assert edited.pages == {**graph.pages, "http://x/b#2": ["http://x/a#1"]}


def test_another_spelling_of_a_page_is_not_a_new_name():
    graph = LinkGraph.of({"http://x/a": ["http://x/b"]})
    with pytest.raises(InputError, match="already a page named 'http://x/b'"):
        merged_edits.rename_page(graph, "http://x/a", "HTTP://x/b#top")
