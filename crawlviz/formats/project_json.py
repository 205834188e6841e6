"""The project's own file. Users store these, so every version must open in every later release."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import Document
from crawlviz.formats.reading import SWAPPED, Reading, ReadOptions, excerpt, turned_round
from crawlviz.graph.model import (
    MAX_COORDINATE,
    NO_RESPONSE,
    UNREQUESTED,
    GraphBuilder,
    LinkGraph,
    Pages,
    Position,
    known_pages,
)
from crawlviz.graph.sketch import SKETCH

FORMAT = "crawlviz"
VERSION = 1
KEYS = (
    "format",
    "version",
    "title",
    "start",
    "settings",
    "pages",
    "positions",
    "status",
    "content",
    "sketch",
)
_STATUSES = {NO_RESPONSE, UNREQUESTED, *range(100, 1000)}

T = TypeVar("T")


def claims(value: object) -> bool:
    """Whether the value is this file, or was meant to be. In an adjacency list, "format" is a page."""
    if not isinstance(value, dict):
        return False
    return value.get("format") == FORMAT or (isinstance(value.get("format"), str) and "pages" in value)


def graph_of(stored: dict[str, Any]) -> LinkGraph:
    if stored["format"] != FORMAT:
        raise InputError(
            "The JSON is not a crawlviz file, which looks like "
            '{"format": "crawlviz", "version": 1, "pages": {"a": ["b"]}}.'
        )
    _check_version(stored.get("version"))
    pages = _pages(stored.get("pages"))
    return LinkGraph(
        pages,
        start=known_pages(pages, _names(_optional(stored, "start", list, "a list of pages"), '"start"')),
        title=_title(_optional(stored, "title", str, "text")),
        positions=_by_page(stored, "positions", pages, _position),
        settings=_optional(stored, "settings", dict, "an object"),
        status=_by_page(stored, "status", pages, _status),
        content=_by_page(stored, "content", pages, _content),
        sketch=_by_page(stored, "sketch", pages, _sketch),
    )


def read(stored: dict[str, Any], document: Document, options: ReadOptions) -> Reading:
    graph = graph_of(stored)
    notes = [f"Ignored the unknown key {excerpt(key)}." for key in stored if key not in KEYS][:10]
    if options.swap:
        graph = replace(graph, pages=turned_round(graph.pages))
        notes.append(SWAPPED)
    encoding = document.encoding
    return Reading(graph, "crawlviz JSON", encoding.name, encoding.guessed, notes=tuple(notes))


def write(graph: LinkGraph) -> bytes:
    """One page a line, so that the file is easy to edit and to compare."""
    parts = {"format": _dump(FORMAT), "version": _dump(VERSION)}
    try:
        if graph.title:
            parts["title"] = _dump(graph.title)
        parts["start"] = _dump(graph.start)
        if graph.settings:
            parts["settings"] = _dump(dict(graph.settings))
        parts["pages"] = _dump_by_line(graph.pages)
        for key in ("positions", "status", "content", "sketch"):
            if by_page := getattr(graph, key):
                parts[key] = _dump_by_line(by_page)
        body = ",\n".join(f'  "{key}": {text}' for key, text in parts.items())
        return f"{{\n{body}\n}}\n".encode()
    except (TypeError, ValueError) as error:
        raise InputError(f"The graph can't be written as JSON: {error}.") from None


_dump = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def _dump_by_line(mapping: Mapping[str, object]) -> str:
    lines = ",\n".join(f"    {_dump(key)}: {_dump(value)}" for key, value in mapping.items())
    return f"{{\n{lines}\n  }}" if mapping else "{}"


def _check_version(version: object) -> None:
    if isinstance(version, float) and version.is_integer():
        version = int(version)
    if type(version) is not int or version < 1:
        raise _wrong('"version"', "a whole number from 1 up", version)
    if version > VERSION:
        raise InputError(
            f"The file is version {version}, and this crawlviz reads up to version {VERSION}. "
            "Upgrade crawlviz to open it."
        )


def _optional(stored: dict[str, Any], key: str, kind: type[T], described: str) -> T:
    value = stored.get(key)
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise _wrong(f'"{key}"', described, value)
    return value


def _pages(stored: object) -> Pages:
    if not isinstance(stored, dict):
        raise _wrong('"pages"', "an object that gives each page's links", stored)
    if sum(len(links) for links in stored.values() if isinstance(links, list)) > limits.MAX_LINKS:
        raise limits.too_many_links()
    builder = GraphBuilder()
    # Keys first: their order is the page order, whichever page is linked to first.
    for page in _names(list(stored), '"pages"'):
        builder.add_page(page)
    for page, links in stored.items():
        targets = _names(links, f'The links of {excerpt(page)} in "pages"')
        builder.pages[builder.add_page(page)] += map(builder.add_page, targets)
    return builder.pages


def _names(stored: object, where: str) -> list[str]:
    if not isinstance(stored, list):
        raise _wrong(where, "a list of pages", stored)
    for name in stored:
        if not isinstance(name, str) or not name.strip():
            raise _wrong(where, "made of page names in quotes", name)
    return stored


def _title(stored: str) -> str:
    if any("\ud800" <= character <= "\udfff" for character in stored):
        raise InputError('"title" holds half of a Unicode character.')
    return stored


def _by_page(
    stored: dict[str, Any], key: str, pages: Pages, read_one: Callable[[str, object], T]
) -> dict[str, T]:
    values = {}
    for page, value in _optional(stored, key, dict, "an object").items():
        if page.strip() not in pages:
            raise InputError(f'"{key}" names {excerpt(page)}, which is not in the graph.')
        values[page.strip()] = read_one(page, value)
    return values


def _position(page: str, point: object) -> Position:
    if not (isinstance(point, list) and len(point) == 2 and all(map(_is_coordinate, point))):
        expected = "two finite numbers within a billion of 0, [x, y]"
        raise _wrong(f'The place of {excerpt(page)} in "positions"', expected, point)
    return float(point[0]), float(point[1])


def _status(page: str, status: Any) -> int:
    # Servers do send codes above 599. pandas writes 404.0 once a column has a gap.
    if type(status) not in (int, float) or status not in _STATUSES:
        expected = "an HTTP status from 100 to 999, 0 for never requested, or -1 for no response"
        raise _wrong(f'The "status" of {excerpt(page)}', expected, status)
    return int(status)


def _content(page: str, fingerprint: object) -> str:
    if not (isinstance(fingerprint, str) and fingerprint and fingerprint.isprintable()):
        raise _wrong(
            f'The "content" of {excerpt(page)}', 'a fingerprint in quotes, such as "9f2c"', fingerprint
        )
    return fingerprint


def _sketch(page: str, sketch: object) -> str:
    if not (isinstance(sketch, str) and SKETCH.fullmatch(sketch)):
        raise _wrong(f'The "sketch" of {excerpt(page)}', "48 hexadecimal digits in quotes", sketch)
    return sketch


def _is_coordinate(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= MAX_COORDINATE


def _wrong(where: str, expected: str, found: object) -> InputError:
    shown = "missing or null" if found is None else json.dumps(found)[:60]
    return InputError(f"{where} must be {expected}, not {shown}.")
