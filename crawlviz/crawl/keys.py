"""A graph as URL rules see it: one page for each key, and no traps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from crawlviz.crawl.log import Outcome
from crawlviz.graph.model import LinkGraph, Pages
from crawlviz.graph.reach import reach
from crawlviz.rules import UrlRules

Keys = Mapping[str, str | None]  # Of every URL. None for a trap.


def keys_of(graph: LinkGraph, rules: UrlRules | None) -> Keys:
    keys = {url: rules.key(url) if rules else url for url in graph.pages}
    if not rules:
        return keys
    # A crawler follows a redirect to a URL with the same key. Here the redirect gets a key of its own instead.
    redirects = (url for url, status in graph.status.items() if 300 <= status < 400 and keys.get(url))
    to_same_key = [url for url in redirects if keys[url] in map(keys.get, graph.pages[url])]
    return keys | {url: f"{url}#redirect" for url in to_same_key}


def one_for_each_key(pages: Pages, outcome: Outcome, keys: Keys) -> tuple[Pages, Outcome]:
    """The graph and the outcome, with each key under one URL: the first fetched, or else the first met."""
    stands_for: dict[str | None, str] = {}
    for url in (*outcome.fetched, *outcome.checked, *pages):
        stands_for.setdefault(keys[url], url)

    def renamed(urls: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(stands_for[keys[url]] for url in urls if keys[url] is not None))

    fetched = renamed(outcome.fetched)
    let_through = set(fetched)
    merged_pages = {url: renamed(pages[url]) for url in stands_for.values()}
    return merged_pages, replace(
        outcome,
        checked=renamed(outcome.checked),
        fetched=fetched,
        false_positives=renamed(outcome.false_positives),
        refused=[url for url in renamed(outcome.refused) if url not in let_through],
        still_queued=renamed(outcome.still_queued),
    )


def ruled_out(graph: LinkGraph, start: Sequence[str], keys: Keys, fetched: Sequence[str]) -> list[str]:
    """A URL for each distinct page that is not among `fetched`, leaving out what lies in a trap."""
    traps = {url for url, key in keys.items() if key is None}
    met = set(map(graph.content.get, fetched)) | {None}
    missed: dict[str | None, str] = {}
    for url in reach(graph.pages, start, traps):
        if graph.content.get(url) not in met and 200 <= graph.status.get(url, 200) < 300:
            missed.setdefault(graph.content[url], url)
    return list(missed.values())
