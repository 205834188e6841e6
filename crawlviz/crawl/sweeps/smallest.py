"""The smallest Bloom filter that usually loses no more than a given number of pages."""

import math
from dataclasses import dataclass
from fractions import Fraction

from crawlviz.crawl.run import Progress
from crawlviz.crawl.sweeps.spreads import USUAL_PERCENT, Effort, Spread
from crawlviz.crawl.sweeps.trials import Trials
from crawlviz.messages import say
from crawlviz.methods.formulas import best_hashes

_PRECISION = 0.03  # Sizes closer than this differ by less than the luck of the seeds.
_SIZES_EXPECTED = 12  # About how many a search measures in full.
_FEWEST_SEEDS = 100 // (100 - USUAL_PERCENT)  # With fewer, no seed at all could fail.


@dataclass(frozen=True)
class SmallestFilter:
    allowed: int  # The most pages that a seed may lose.
    losses: Spread


def pages_allowed(pages: int, percent: float) -> int:
    """The whole pages within `percent`, read as a decimal so that 0.7% of 1,000 is 7."""
    return math.floor(pages * Fraction(str(percent)) / 100)


def search_effort(trials: Trials) -> Effort:
    return Effort.of(trials, _SIZES_EXPECTED, _FEWEST_SEEDS)


def smallest_filter(
    trials: Trials, allowed: int, seeds: int, progress: Progress = lambda *_: None
) -> SmallestFilter:
    """Double the size until it passes, then halve the gap between a size that fails and one that passes.

    Loss falls with size only on average, since each size moves every bit. So the answer passes,
    but a smaller one may pass by luck, and a larger one may fail.
    """
    pages = len(trials.reachable)
    sizes_tried = 0

    def measure(size: int, first_seed: int, may_fail: int) -> Spread | None:
        """The losses with `size` bytes, or None as soon as too many seeds have failed."""
        nonlocal sizes_tried
        bits, hashes = 8 * size, best_hashes(8 * size, pages)
        progress(sizes_tried / max(_SIZES_EXPECTED, sizes_tried + 1), say("sweep.trying", bits=bits))
        sizes_tried += 1
        counts = []
        for seed in range(first_seed, first_seed + seeds):
            counts.append(trials.pages_lost(bits, hashes, seed))
            may_fail -= counts[-1] > allowed
            if may_fail < 0:
                return None
        return Spread(bits, hashes, counts)

    failures_allowed = seeds * (100 - USUAL_PERCENT) // 100
    fails, passes = 0, max(pages, 1)  # In bytes.
    while (best := measure(passes, 0, failures_allowed)) is None:
        fails, passes = passes, 2 * passes
    while passes - fails > max(1, _PRECISION * passes):
        middle = (fails + passes) // 2
        if spread := measure(middle, 0, failures_allowed):
            passes, best = middle, spread
        else:
            fails = middle
    # The search stops where its own seeds were lucky, so grow until as many other seeds pass too.
    while not (best and (others := measure(passes, seeds, failures_allowed))):
        passes += math.ceil(_PRECISION * passes)
        best = measure(passes, 0, failures_allowed)
    return SmallestFilter(allowed, Spread(best.bits, best.hashes, [*best.counts, *others.counts]))
