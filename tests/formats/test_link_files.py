"""Whole files as tools save them, and the same files damaged."""

import gzip
import json
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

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
        (".", "folder holds no HTML"),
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
    assert lines[3:] == [
        "Left out 3 rows: not hyperlinks or redirects, but 'Image', 'HTML Canonical' and 'JavaScript'."
    ]


@pytest.mark.parametrize("name", READABLE)
def test_any_format_may_be_gzipped(name):
    if not name.endswith(".gz"):
        assert read_bytes(gzip.compress((FILES / name).read_bytes())) == read_file(FILES / name)


SPLINTERS = [
    *(bytes([byte]) for byte in b"\"',:;#[]{}<>&\\ \t\r\n\0\xff-0"),
    b"",
    b"null",
    b"->",
    b"[]",
    b"{}",
]


def damaged(data, random):
    for _ in range(random.randint(1, 3)):
        start, elsewhere = random.randint(0, len(data)), random.randint(0, len(data))
        inserted = random.choice([*random.sample(SPLINTERS, 3), random.randbytes(2), data[elsewhere:][:20]])
        data = data[:start] + inserted + data[start + random.choice([0, 0, 1, 1, 3, 10, 30, len(data)]) :]
    return data


@pytest.mark.parametrize("name", [*READABLE, "../stored/version-1.json"])
def test_damage_gives_a_graph_or_a_refusal(name):
    random = Random(name)
    data = (FILES / name).read_bytes()
    for _ in range(60):
        with suppress(InputError):
            pages = read_bytes(damaged(data, random)).graph.pages
            assert all(target in pages for links in pages.values() for target in links)
