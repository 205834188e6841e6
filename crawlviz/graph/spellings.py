"""Merging the spellings of one URL, such as `HTTP://Example.com:80/?b=2&a=1#top` and its tidy form."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlsplit

from crawlviz.graph.model import LinkGraph

_DEFAULT_PORTS = {"http": 80, "https": 443}


def normalize_url(name: str) -> str:
    """The canonical form of an http(s) URL. Any other name, or a malformed URL, stays as it is.

    >>> normalize_url("HTTPS://Example.com:443/About?b=2&a=1#top")
    'https://example.com/About?a=1&b=2'
    """
    from w3lib.url import canonicalize_url  # Most runs never need it.

    try:
        typed = urlsplit(name)
        if typed.scheme not in _DEFAULT_PORTS or not typed.hostname or re.search(r"[\s\\]", typed.netloc):
            return name
        if typed.port == _DEFAULT_PORTS[typed.scheme]:
            typed = typed._replace(netloc=typed.netloc.rpartition(":")[0])
        return canonicalize_url(typed.geturl())
    except ValueError:
        return name


def merge_spellings(graph: LinkGraph) -> tuple[LinkGraph, dict[str, list[str]]]:
    """The graph with one page for each URL, and the spellings of each page that had several."""
    canonical = {page: normalize_url(page) for page in graph.pages}
    spellings = defaultdict(list)
    for page, url in canonical.items():
        spellings[url].append(page)
    return merge_pages(graph, canonical), {url: typed for url, typed in spellings.items() if len(typed) > 1}


def merge_pages(graph: LinkGraph, new_names: Mapping[str, str]) -> LinkGraph:
    """Pages that get the same name become one, with all their links in page order and the first one's position."""
    pages: dict[str, list[str]] = {new_names[page]: [] for page in graph.pages}
    for page, links in graph.pages.items():
        pages[new_names[page]] += [new_names[target] for target in links]
    placed = [page for page in reversed(list(graph.pages)) if page in graph.positions]
    return replace(
        graph,
        pages=pages,
        start=tuple(dict.fromkeys(new_names[page] for page in graph.start)),
        positions={new_names[page]: graph.positions[page] for page in placed},
    )
