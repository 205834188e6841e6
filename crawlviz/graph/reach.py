"""Which pages can be reached, and from where."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse

from crawlviz.graph.model import Pages


def discover(pages: Pages, start: Iterable[str], seen: set[str]) -> Iterator[str]:
    """Yield the pages that `start` leads to, nearest first, and add them to `seen`.

    Pages already in `seen` are neither yielded nor passed through.
    """
    found: list[str] = []
    links = chain.from_iterable(map(pages.__getitem__, found))  # It follows `found` as that grows.
    for page in filterfalse(seen.__contains__, chain(start, links)):
        seen.add(page)
        found.append(page)
        yield page


def reach(pages: Pages, start: Iterable[str], seen: set[str] | None = None) -> list[str]:
    """All that `discover` yields.

    >>> reach({"a": ["b"], "b": ["a"], "c": ["a"]}, ["b"])
    ['b', 'a']
    """
    return list(discover(pages, start, set() if seen is None else seen))


def cut_off_by(
    pages: Pages, fetched: Sequence[str], queued: Sequence[str], refused: Sequence[str]
) -> dict[str, str]:
    """Each page that lies only behind `refused` pages, with the refusal that closed its last way in.

    The lists are a crawl's, in its order. Undoing the refusals from last to first finds every cause in one pass.
    """
    if not refused:
        return {}
    seen = {*fetched, *refused}
    reach(pages, queued, seen)
    return {page: cause for cause in reversed(refused) for page in reach(pages, pages[cause], seen)}
