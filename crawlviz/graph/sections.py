"""The sections of a site map: hosts, folders and query values, or for other names, branches from the start."""

import math
import os.path
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import TypedDict

from crawlviz.graph.model import Pages
from crawlviz.graph.reach import reach
from crawlviz.messages import say

MOST_PARTS = 24  # Of a section, so that each has room for its title.
MOST_NAMED = 72  # Pages in a section that has no parts, so that each has room for its name.
FEWEST_PAGES = 3  # A smaller folder isn't worth a box.
DEEPEST = 12
_PIECE = re.compile(r"[^/?&]*[/?&]")
_PLACE = re.compile(r".*[/?&]")
_DIGITS = re.compile(r"\d+")

Trail = Sequence[str]  # The titles of the sections that a page is in, from the outside in.


class Section(TypedDict):
    title: str
    first: int  # Its pages are `order[first:end]`.
    end: int
    isPlace: bool  # A folder, host or branch, and not just a handful of neighbours.
    parts: list["Section"]


def find_sections(pages: Pages, start: Sequence[str], labels: Sequence[str]) -> tuple[Section, list[int]]:
    """The section that holds all the others, and the pages' numbers in the order of their cells.

    >>> names = ["/", "/a/10", "/a/9", "/a/1", "/b", "/c", "/d"]
    >>> whole, order = find_sections(dict.fromkeys(names, []), [], names)
    >>> [(part["title"], [names[page] for page in order[part["first"] : part["end"]]]) for part in whole["parts"]]
    [('/', ['/', '/b', '/c', '/d']), ('/a/', ['/a/1', '/a/9', '/a/10'])]
    """
    trail_of = cache(lambda place: tuple(accumulate(_PIECE.findall(place)[:DEEPEST])))
    trails: list[Trail] = [trail_of(place[0]) if place else () for place in map(_PLACE.match, labels)]
    if 2 * sum(map(bool, trails)) < len(trails):
        trails = _branches(pages, start, dict(zip(pages, labels, strict=True)))
    builder = _Builder(trails, labels)
    return builder.section(say("map.whole"), builder.places(list(range(len(labels))), 0)), builder.order


def _branches(pages: Pages, start: Sequence[str], labels: Mapping[str, str]) -> list[Trail]:
    """A page is in the branch of each page on the way to it in a breadth-first crawl."""
    trails: dict[str, Trail] = {page: (say("map.branch", page=labels[page]),) for page in start}
    branch = say("map.branch", page="\0")  # Worded once, for speed.
    if len(start) == 1:  # Its branch would be the whole crawl.
        trails[start[0]] = ()
    for page in reach(pages, start):
        trail = trails[page]
        for target in pages[page]:
            if target not in trails:
                trails[target] = (*trail, branch.replace("\0", labels[target]))[:DEEPEST]
    unreachable = (say("map.unreachable"),)
    return [trails.get(page, unreachable) for page in pages]


class _Place(TypedDict):
    title: str
    pages: list[int]
    depth: int | None  # Where its pages' trails may part, or None if they don't.


class _Builder:
    def __init__(self, trails: Sequence[Trail], labels: Sequence[str]) -> None:
        self._trails, self._labels = trails, labels
        self.order: list[int] = []

    def places(self, pages: list[int], depth: int) -> list[_Place]:
        """`pages` by the title at `depth` of their trails. A place with most of them is opened up."""
        groups: defaultdict[Trail, list[int]] = defaultdict(list)
        for page in pages:
            groups[self._trails[page][depth : depth + 1]].append(page)
        found: list[_Place] = []
        loose: list[int] = []
        for title, inside in groups.items():
            if not title or len(inside) < FEWEST_PAGES:
                loose += inside
            elif 2 * len(inside) > len(pages):
                found += self.places(inside, depth + 1)
            else:
                found.append({"title": title[0], "pages": inside, "depth": depth + 1})
        if loose:
            around = self._trails[loose[0]][depth - 1] if depth else say("map.others")
            found.append({"title": around, "pages": loose, "depth": None})
        return found

    def section(self, title: str, places: list[_Place], is_place: bool = True) -> Section:
        first = len(self.order)
        if len(places) == 1:
            parts = self._runs(sorted(places[0]["pages"], key=lambda page: _natural(self._labels[page])))
        else:
            parts = [self._part(handful) for handful in _handfuls(places)]
        return {"title": title, "first": first, "end": len(self.order), "isPlace": is_place, "parts": parts}

    def _part(self, places: list[_Place]) -> Section:
        if len(places) > 1:
            return self.section(_range(places[0]["title"], places[-1]["title"]), places, False)
        (place,) = places
        inside = places if place["depth"] is None else self.places(place["pages"], place["depth"])
        return self.section(inside[0]["title"] if len(inside) == 1 else place["title"], inside)

    def _runs(self, pages: list[int]) -> list[Section]:
        """Lay the pages' cells. If they are too many to name, they come in runs of neighbours."""
        if len(pages) <= MOST_NAMED:
            self.order += pages
            return []
        size = math.ceil(len(pages) / min(MOST_PARTS, math.ceil(len(pages) / MOST_NAMED)))
        runs: list[Section] = []
        for run in (pages[at : at + size] for at in range(0, len(pages), size)):
            title = _range(self._labels[run[0]], self._labels[run[-1]])
            first, parts = len(self.order), self._runs(run)
            runs.append(
                {"title": title, "first": first, "end": len(self.order), "isPlace": False, "parts": parts}
            )
        return runs


def _handfuls(places: list[_Place]) -> list[list[_Place]]:
    """Each place alone, if there is room. Else the large ones alone, and the rest in handfuls by name."""
    places = sorted(places, key=lambda place: (-len(place["pages"]), _natural(place["title"])))
    if len(places) <= MOST_PARTS:
        return [[place] for place in places]
    share = sum(len(place["pages"]) for place in places) / MOST_PARTS
    large = [[place] for place in places[: MOST_PARTS // 2] if len(place["pages"]) > share]
    small = sorted(places[len(large) :], key=lambda place: _natural(place["title"]))
    count = min(MOST_PARTS - len(large), math.ceil(sum(len(place["pages"]) for place in small) / share / 2))
    size = math.ceil(len(small) / count)
    return large + [small[at : at + size] for at in range(0, len(small), size)]


def _range(first: str, last: str) -> str:
    """Without the folder or query that the two share."""
    shared = re.match(r".*[/?&=]", os.path.commonprefix([first, last]))  # noqa: RUF071
    skip = shared.end() if shared else 0
    return say("map.range", first=first[skip:] or first, last=last[skip:] or last)


def _natural(name: str) -> str:
    """Sorts page 9 before page 10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), name)
