"""A method watching a crawl: it gets the same checks as the driver, and its answers are judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from crawlviz.methods.method import Method


class Figures(NamedTuple):
    """What a method has cost and got wrong so far."""

    bytes: int
    payload_bytes: float
    collisions: int
    false_positives: int


@dataclass(frozen=True)
class Watch:
    total: Figures
    refused: list[str]  # Its false positives, in order.
    history: list[Figures]  # Before any check, then after each recorded first check.
    work: list[int]  # For each recorded check, repeats included.


def watch(method: Method, recorded: Sequence[str], checked: Sequence[str], fetched: Sequence[str]) -> Watch:
    """Give `method` the `recorded` checks one by one, then the rest of the first checks in bulk.

    `recorded` is the opening of the crawl's checks, with repeats. `checked` is all of its first checks.
    """
    refused: list[str] = []

    def figures() -> Figures:
        collisions = method.harmless_collisions + len(refused)
        return Figures(method.bytes_used(), method.payload_bytes(), collisions, len(refused))

    history = [figures()]
    work = []
    known: set[str] = set()
    for url in recorded:
        work_before = method.work
        seen = method.check(url)
        work.append(method.work - work_before)
        if url not in known:
            known.add(url)
            if seen:
                refused.append(url)
            history.append(figures())
    rest = checked[len(known) :]
    refused += compress(rest, method.check_all(rest))
    method.mark_done(fetched)
    return Watch(figures(), refused, history, work)
