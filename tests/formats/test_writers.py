import os

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from crawlviz.errors import InputError
from crawlviz.formats import read_bytes, read_file, write_bytes, write_file
from crawlviz.graph.model import LinkGraph

GRAPH = LinkGraph.of({"a": ["b", "a"], "b": [], "alone": []})

AWKWARD = ["=1+1", "'=1+1", "-1", "#top", "source", "'source", "target", "007", "/a", "/b", "a b", "sep=;"]
names = (
    (
        st.sampled_from(AWKWARD)
        | st.text("a'\"=,;|\t\r\n #{\ufeff\u2028", min_size=1, max_size=5)
        | st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=5)
    )
    .map(str.strip)
    .filter(bool)
)
graphs = st.lists(names, min_size=1, max_size=6, unique=True).flatmap(
    lambda pages: st.fixed_dictionaries(
        {page: st.lists(st.sampled_from(pages), max_size=3) for page in pages}
    )
)


@pytest.mark.parametrize("extension", [".json", ".csv", ".tsv"])
@settings(derandomize=True, max_examples=150, deadline=None)
@given(pages=graphs)
@example(pages={"source": ["target"], "target": []})
@example(pages={"a": ["c", "b"], "b": [], "c": []})
@example(pages={"Home -> Shop": ["Home -> Shop"], "*Vertices 2": []})
@example(pages={"a\ngraph {\nb": []})
def test_round_trip_keeps_pages_links_and_their_order(extension, pages):
    read_back = read_bytes(write_bytes(LinkGraph.of(pages), extension)).graph
    assert list(read_back.pages.items()) == list(pages.items())


def test_tables_are_plain():
    assert write_bytes(GRAPH, ".csv") == b"source,target\r\na,b\r\na,a\r\nalone,\r\n"
    assert write_bytes(GRAPH, ".tsv") == b"source\ttarget\r\na\tb\r\na\ta\r\nalone\t\r\n"


def test_a_formula_stays_text_and_accents_survive_in_a_spreadsheet():
    data = write_bytes(LinkGraph.of({"=1+1": ["@é"]}), ".csv")
    assert data.decode() == "\ufeffsource,target\r\n'=1+1,'@é\r\n"


def test_write_file_goes_by_extension(tmp_path):
    write_file(GRAPH, tmp_path / "site.TSV")
    assert read_file(tmp_path / "site.TSV").format == "TSV"
    with pytest.raises(InputError, match=r"'\.png' files"):
        write_file(GRAPH, tmp_path / "site.png")
    with pytest.raises(InputError, match="Can't write"):
        write_file(GRAPH, tmp_path / "nowhere" / "site.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["site.TSV"]


def test_a_failed_write_loses_nothing(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "site.json"
    path.write_text("precious")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_file(GRAPH, path)
    assert path.read_text() == "precious"
    assert list(tmp_path.iterdir()) == [path]
