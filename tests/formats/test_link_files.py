"""Whole files as tools save them, and the same files damaged."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlviz.errors import InputError
from crawlviz.formats import read_bytes, read_file

FIXTURES = Path(__file__).parents[1] / "fixtures"
FILES = FIXTURES / "link-files"
EXPECTED = json.loads((FILES / "expected.json").read_bytes())
READABLE = [name for name, expected in EXPECTED.items() if "pages" in expected]


@pytest.mark.parametrize("name", READABLE)
def test_pages_and_links(name):
    pages = {page: [] for page in EXPECTED[name]["pages"]}
    for source, target in EXPECTED[name]["links"]:
        pages[source].append(target)
    assert read_file(FILES / name).graph.pages == pages


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("refuse_empty.csv", "file is empty"),
        ("refuse_header_only.csv", "header but no links"),
        ("refuse_png.csv", "a PNG image, not text"),
        ("refuse_truncated.json", "cut off at line 2, column 56"),
        ("refuse_three_url_columns.csv", "Can't tell the source and target columns"),
        ("refuse_page_list.csv", "a list of pages, not links.*All Inlinks"),
        ("missing.csv", "Can't read .*missing.csv"),
        (".", "Can't read"),
    ],
)
def test_refusals(name, cause):
    with pytest.raises(InputError, match=cause):
        read_file(FILES / name)


def test_summary_says_what_was_understood():
    assert read_file(FILES / "semicolon_cp1252.csv").summary() == [
        "3 pages, 3 links.",
        "Read as CSV with semicolons, Windows-1252 (guessed).",
        "Links go from column 'Source' to column 'Target'.",
    ]
    lines = read_file(FILES / "sf_modern_bom.csv").summary()
    assert "Left out 1 row: type 'Image' is not a hyperlink or a redirect." in lines


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.sampled_from([*(FILES / name for name in READABLE), FIXTURES / "stored" / "version-1.json"]),
    st.lists(
        st.tuples(
            st.integers(0, 400),
            st.integers(0, 30),
            st.binary(max_size=3) | st.sampled_from([b'"', b",", b"\n", b"\r", b"#", b"[", b"\t", b"null"]),
        ),
        max_size=4,
    ),
)
def test_damage_gives_a_graph_or_a_refusal(path, splices):
    data = path.read_bytes()
    for start, length, inserted in splices:
        start %= len(data) + 1
        data = data[:start] + inserted + data[start + length :]
    with suppress(InputError):
        pages = read_bytes(data).graph.pages
        assert all(target in pages for links in pages.values() for target in links)
