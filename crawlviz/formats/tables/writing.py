"""Writing a graph as CSV or TSV that reads back with the same pages and links, in the same order."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from crawlviz.errors import InputError
from crawlviz.formats.reading import excerpt
from crawlviz.formats.tables.cells import guard
from crawlviz.graph.model import LinkGraph

HEADER = ("source", "target")

# Every separator is quoted, since a spreadsheet may split on another one than ours.
_NEEDS_QUOTES = re.compile(r'\A[#`]|[",;|\t\r\n]')


def write_csv(graph: LinkGraph) -> bytes:
    return _write(graph, ",")


def write_tsv(graph: LinkGraph) -> bytes:
    return _write(graph, "\t")


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    r"""Any rows as CSV for a spreadsheet. Text never runs as a formula, and numbers stay numbers.

    >>> csv_bytes([("=1+1", -2, None)])
    b"'=1+1,-2,\r\n"
    """
    text = "".join(",".join(map(_value_cell, row)) + "\r\n" for row in rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _value_cell(value: object) -> str:
    if isinstance(value, int | float):
        return str(value)
    return "" if value is None else _quoted(guard(str(value)))


def _write(graph: LinkGraph, separator: str) -> bytes:
    if not graph.pages:
        raise InputError("A graph without pages can't be written as a table. Save it as JSON.")
    cells = {page: _cell(page) for page in graph.pages} | {"": ""}
    output = io.BytesIO()
    if not all(map(str.isascii, graph.pages)):
        output.write(codecs.BOM_UTF8)  # Without it, Excel assumes a legacy encoding.
    output.write(f"{separator.join(HEADER)}\r\n".encode())
    for source, target in _rows(graph):
        # A link from "source" to "target" would be taken for a repeat of the header.
        mark = "'" if (source, target) == HEADER else ""
        output.write(f"{mark}{cells[source]}{separator}{cells[target]}\r\n".encode())
    return output.getvalue()


def _rows(graph: LinkGraph) -> Iterator[tuple[str, str]]:
    """The links, and a row with no target for each page that they would miss or mention too late.

    Pages are read in order of first mention, and that order breaks ties in a crawl.
    """
    pages = list(graph.pages)
    place = {page: index for index, page in enumerate(pages)}
    mentioned = 0
    for source, links in graph.pages.items():
        for target in links:
            last = max(place[source], place[target])
            if last >= mentioned:
                # The link's own row can introduce its target, and its source if that comes just before.
                first = last - 1 if place[source] == last - 1 else last
                yield from ((page, "") for page in pages[mentioned:first])
                mentioned = last + 1
            yield source, target
    yield from ((page, "") for page in pages[mentioned:])


def _cell(name: str) -> str:
    cell = guard(name)
    if "\0" in name or len(cell) > csv.field_size_limit():
        raise InputError(f"The page name {excerpt(name)} can't be written in a table. Save it as JSON.")
    return _quoted(cell)


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
