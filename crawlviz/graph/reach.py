"""Which pages can be reached, and from where."""

from collections.abc import Iterable, Sequence

from crawlviz.graph.model import Pages


def reach(pages: Pages, start: Iterable[str], seen: set[str] | None = None) -> list[str]:
    """The pages that `start` leads to, nearest first.

    Pages already in `seen` are neither listed nor passed through, and those found are added to it.

    >>> reach({"a": ["b"], "b": ["a"], "c": ["a"]}, ["b"])
    ['b', 'a']
    """
    seen = set() if seen is None else seen
    found = [page for page in dict.fromkeys(start) if page not in seen]
    seen.update(found)
    for page in found:
        for target in pages[page]:
            if target not in seen:
                seen.add(target)
                found.append(target)
    return found


def cut_off_by(pages: Pages, start: Sequence[str], refused: Sequence[str]) -> dict[str, str]:
    """Each page that lies only behind `refused` pages, with the refusal that closed its last way in.

    `refused` is in the order of a crawl. Undoing the refusals from last to first finds every
    cause in one pass over the graph.
    """
    if not refused:
        return {}
    seen = set(refused)
    reach(pages, start, seen)
    return {page: cause for cause in reversed(refused) for page in reach(pages, pages[cause], seen)}
