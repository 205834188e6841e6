"""Which pages can be reached, and from where."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice

from crawlviz.graph.model import Pages
from crawlviz.graph.numbered import NumberedPages, reach_beyond

FEWEST_FOR_LEVELS = 1_000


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
    seen = set() if seen is None else seen
    if not isinstance(pages, NumberedPages):
        return list(discover(pages, start, seen))
    # Most searches end soon. Handing one over to numpy pays only when it has outgrown what was seen before.
    start = list(start)
    enough = FEWEST_FOR_LEVELS + len(start) + len(seen)
    search = discover(pages, start, seen)
    found = list(islice(search, enough))
    if len(found) == enough and (beyond := reach_beyond(pages.numbering, found, seen)) is not None:
        seen.update(beyond)
        return found + beyond
    return [*found, *search]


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
