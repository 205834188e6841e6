import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from crawlviz.formats import as_text, csv_bytes, read_bytes
from crawlviz.graph.model import LinkGraph

PIECES = [
    *"a1 ,，;:|\t\r\n\0\"'\\#%*/<>-=[]{}()`→\ufeff\u2028",
    *["->", "--", "http://x", "www.", "graph", "digraph", "graph TD", "GIF89a", "*Vertices", "source", "x="],
]
names = (
    (st.lists(st.sampled_from(PIECES), max_size=5).map("".join) | st.text(st.characters(codec="utf-8")))
    .map(str.strip)
    .filter(bool)
)
graphs = st.lists(names, min_size=1, max_size=4, unique=True).flatmap(
    lambda pages: st.fixed_dictionaries(
        {page: st.lists(st.sampled_from(pages), max_size=3) for page in pages}
    )
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(graphs)
@example({"home": []})
@example({"-": []})
@example({",\0": [], "\0": []})
@example({"http://x http://x": []})
@example({"a b": [], "c d": []})
def test_text_reads_back_the_same(pages):
    assert list(read_bytes(as_text(LinkGraph(pages)).encode()).graph.pages.items()) == list(pages.items())


@pytest.mark.parametrize("name", ["-", "*", "+", "1."])
def test_a_list_mark_just_before_an_arrow_is_a_page(name):
    assert read_bytes(f"{name} -> a".encode()).graph.pages == {name: ["a"], "a": []}


def test_ordinary_names_need_no_quotes():
    graph = LinkGraph.of({"About us": ["https://example.com/a?b=1#c", "首页"]})
    assert (
        as_text(graph) == "About us -> https://example.com/a?b=1#c, 首页\nhttps://example.com/a?b=1#c\n首页\n"
    )


def test_rows_for_a_spreadsheet():
    assert csv_bytes([["@é", 'a,"b', -1.5, None]]).decode() == '\ufeff\'@é,"a,""b",-1.5,\r\n'
