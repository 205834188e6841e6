"""The pages that a crawl loses or fetches twice, and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from crawlviz.crawl.log import Log, Outcome
from crawlviz.graph.model import Pages
from crawlviz.graph.reach import cut_off_by, reach

# Why a page is fetched again. The player has a sentence for each.
REFETCH_CAUSES = ("in_flight", "crash", "worker", "removed", "cleared", "forgot", "no_memory")


@dataclass(frozen=True)
class Loss:
    false_positives: list[str]
    cut_off: dict[str, str]  # Each page, and the false positive that closed its last way in.
    stranded: list[str] = field(default_factory=list)  # Their way in went with the queue, in a crash.

    @classmethod
    def of(cls, pages: Pages, outcome: Outcome) -> "Loss":
        fetched, queued, refused = outcome.fetched, outcome.still_queued, outcome.refused
        stranded: list[str] = []
        if outcome.has_crashed:
            fetched = list(dict.fromkeys(fetched).keys() - queued)
            seen = {*fetched, *refused}
            reach(pages, queued, seen)
            links = (link for page in outcome.fetched for link in pages[page])
            stranded = reach(pages, [*outcome.checked, *links], seen)
        return cls(refused, cut_off_by(pages, [*fetched, *stranded], queued, refused), stranded)

    @property
    def pages(self) -> list[str]:
        return [*self.false_positives, *self.cut_off, *self.stranded]

    def __len__(self) -> int:
        return len(self.false_positives) + len(self.cut_off) + len(self.stranded)


def refetch_causes(log: Log, causes: Mapping[int, str], otherwise: str) -> dict[str, str]:
    """Each page fetched twice, in order of its second fetch. `causes` go by the step of a check."""
    second = log.firsts(log.refetches)
    first = log.first_of(np.setdiff1d(log.fetches, log.refetches))[log.page[second - 1]]

    def let_in_at(fetches: Sequence[int]) -> list[int]:
        return list(log.joins[log.leaves.searchsorted(fetches)] if log.check_at == "queue" else fetches)

    # A stack can hand out the later entry first.
    second_checks, first_checks = let_in_at(second.tolist()), let_in_at(first.tolist())
    checks = zip(log.names_at(second), second, second_checks, first_checks, strict=True)
    return {
        page: "in_flight" if step == log.resumed else causes.get(later) or causes.get(earlier, otherwise)
        for page, step, later, earlier in checks
    }
