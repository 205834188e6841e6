import gzip
import io
import tracemalloc
import zipfile

import openpyxl
import pytest

from crawlviz.errors import InputError
from crawlviz.formats import ReadOptions, limits, read_bytes


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def with_part(data, content):
    file = io.BytesIO(data)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/extra.xml", content)
    return file.getvalue()


def test_the_sheet_with_links_is_read():
    links = [["My links"], ["From", "To"], ["a", 404.0], ["About us"]]
    reading = read_bytes(workbook(Notes=[["Made", "today"]], Links=links))
    assert reading.graph.pages == {"a": ["404"], "404": [], "About us": []}
    assert reading.notes[-1].startswith("Read only the sheet 'Links', not 'Notes'.")


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        ([["Exported on Monday"]], [["/a", "/b"]], {}),
        ([["Site", "shop"]], [["/a", "/b"]], {}),
        ([["From", "To"]], [["From", "To"], ["/a", "/b"]], {}),
        ([["From", "To"], ["May", "June"]], [["x", "y"], ["/a", "/b"]], {"source_column": "x"}),
        ([["From", "To"], ["May", "June"]], [["From", "To"], ["/a", "/b"]], {}),
    ],
)
def test_a_cover_sheet_is_passed_over(first, second, options):
    reading = read_bytes(workbook(First=first, Second=second), ReadOptions(**options))
    assert reading.graph.pages == {"/a": ["/b"], "/b": []}


def test_a_hidden_sheet_is_passed_over():
    data = workbook(Hidden=[["From", "To"], ["x", "y"]], Links=[["a", "b"]])
    assert read_bytes(data).graph.pages == {"a": ["b"], "b": []}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_in_a_workbook_are_refused(encoding):
    part = '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'.encode(encoding)
    with pytest.raises(InputError, match="XML entities"):
        read_bytes(with_part(workbook(Links=[["a", "b"]]), part))


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: with_part(workbook(), content)])
def test_too_much_unpacked_is_refused_without_holding_it(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000_000)
    data = pack(bytes(11_000_000))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"Unpacked.*10 MB"):
            read_bytes(data)
        assert tracemalloc.get_traced_memory()[1] < 6_000_000
    finally:
        tracemalloc.stop()


def test_cut_off_files():
    with pytest.raises(InputError, match="gzip file is cut off"):
        read_bytes(gzip.compress(b"a,b")[:-4])
    with pytest.raises(InputError, match="workbook is damaged"):
        read_bytes(workbook()[:-30])
