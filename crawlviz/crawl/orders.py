"""Which queued URL is taken next."""

import heapq
from collections import deque
from collections.abc import Callable
from itertools import count
from typing import Any, Protocol

Link = tuple[str, Any]  # A URL, and what travels with it, such as the page that linked to it.


class Queue(Protocol):
    def append(self, link: Link, /) -> None: ...
    def pop(self) -> Link: ...
    def __len__(self) -> int: ...


class OldestFirst(deque[Link]):
    pop = deque.popleft


class NewestFirst(list[Link]):
    pass


class LowestFirst:
    """The lowest URL by code point, and the oldest of equal ones."""

    def __init__(self) -> None:
        self._heap: list[tuple[str, int, Link]] = []
        self._arrivals = count()

    def append(self, link: Link, /) -> None:
        heapq.heappush(self._heap, (link[0], next(self._arrivals), link))

    def pop(self) -> Link:
        return heapq.heappop(self._heap)[-1]

    def __len__(self) -> int:
        return len(self._heap)


ORDERS: dict[str, Callable[[], Queue]] = {"bfs": OldestFirst, "dfs": NewestFirst, "sorted": LowestFirst}
