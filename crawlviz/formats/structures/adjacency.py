"""Each page with its links, `{"a": ["b", "c"]}`, and lists of pairs, `[["a", "b"], ["a", "c"]]`."""

from typing import Any

from crawlviz.errors import InputError
from crawlviz.formats.reading import excerpt
from crawlviz.formats.structures.values import LINK_LIST_KEYS, PAGE_KEYS, find_key, name_of
from crawlviz.formats.tables import headers
from crawlviz.formats.tables.cells import is_url
from crawlviz.graph.model import GraphBuilder, Pages

_LINK_KEYS = (*headers.TARGET_NAMES, *PAGE_KEYS)


def is_adjacency(value: dict[str, Any]) -> bool:
    if all(isinstance(links, list | None) for links in value.values()):
        return True
    if not all(isinstance(links, list | dict | None) for links in value.values()):
        return False
    # {"a": {"b": 2}} gives weights, and {"a": {"status": 200}} doesn't: there, no inner key is a page.
    objects = [links for links in value.values() if isinstance(links, dict) and links]
    return not objects or any(
        _links_key(links) or any(key in value or is_url(key) for key in links) for links in objects
    )


def from_adjacency(value: dict[str, Any]) -> Pages:
    if _is_matrix(value):
        raise InputError('This is an adjacency matrix. Give each page its links instead, as in {"a": ["b"]}.')
    builder = GraphBuilder()
    for page in value:  # Keys first: their order is the page order.
        builder.add_page(page)
    has_records = any(isinstance(links, dict) and _links_key(links) for links in value.values())
    for page, links in value.items():
        if has_records and isinstance(links, dict):
            links = links.get(_links_key(links))
        add_links(builder, page, links, f"The page {excerpt(page)}")
    return builder.pages


def _is_matrix(value: dict[str, Any]) -> bool:
    """A 0 there is no link, and pandas may have written it by rows or by columns."""
    is_square = all(isinstance(row, dict) and row.keys() == value.keys() for row in value.values())
    return is_square and any(0 in row.values() for row in value.values())


def from_pairs(pairs: list[list[Any]]) -> Pages:
    """A pair may have a weight or attributes after it, and its second half may be a list of links."""
    if len(pairs) > 2 and all(len(row) == len(pairs) and all(x in (0, 1) for x in row) for row in pairs):
        raise InputError('This is an adjacency matrix. Give pairs instead, as in [["a", "b"]].')
    builder = GraphBuilder()
    for number, pair in enumerate(pairs, 1):
        where = f"Item {number}"
        if len(pair) not in (2, 3) or not all(isinstance(extra, int | float | dict) for extra in pair[2:]):
            raise InputError(f'{where} is not a pair such as ["a", "b"] or ["a", "b", 0.5].')
        add_links(
            builder, name_of(pair[0], where), pair[1] if isinstance(pair[1], list) else pair[1:2], where
        )
    return builder.pages


def add_links(builder: GraphBuilder, page: str, links: object, where: str) -> None:
    """A link is a name, a name with a weight, or an object that has a name and maybe links of its own."""
    page = builder.add_page(page)
    if not isinstance(links, list | dict | None):
        raise InputError(f"{where} needs a list of links.")
    for link in links or ():
        if isinstance(link, dict) and (key := find_key(link, _LINK_KEYS)):
            target = name_of(link[key], where)
            builder.add_link(page, target)
            add_links(builder, target, link.get(_links_key(link)), where)
        elif isinstance(link, list) and len(link) == 2 and isinstance(link[1], int | float | dict):
            builder.add_link(page, name_of(link[0], where))
        elif link != "":  # An empty href leads nowhere.
            builder.add_link(page, name_of(link, where))


def _links_key(record: dict[str, Any]) -> str | None:
    return find_key((key for key, value in record.items() if isinstance(value, list)), LINK_LIST_KEYS)
