"""What filling a hash table costs, counted with numpy, so that only its last set of buckets is ever built."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crawlviz.methods.batch import all_positions


class Filled(NamedTuple):
    buckets: list[list[str]]
    comparisons: int
    collisions: int


def fill(urls: Sequence[str], stored: int, buckets: int, seed: int) -> Filled:
    """Add distinct `urls` to a table of `buckets` that holds the first `stored` of them already."""
    hashes = all_positions(urls, 2**62, 1, seed).ravel()  # Any number of buckets divides 2**62.
    comparisons = collisions = 0
    compared = stored
    while True:
        places = hashes[: buckets + 1] % buckets
        # The URL that finds the table full is compared in these buckets, but stored in the next.
        comparisons += _pairs(places) - _pairs(places[:compared])
        collisions += _sharing(places[:buckets]) - _sharing(places[:stored])
        if len(urls) <= buckets:
            break
        compared, stored, buckets = buckets + 1, buckets, 2 * buckets
    chains: list[list[str]] = [[] for _ in range(buckets)]
    for place, url in zip(places.tolist(), urls, strict=True):
        chains[place].append(url)
    return Filled(chains, comparisons, collisions)


def _pairs(places: NDArray[np.int64]) -> int:
    """Each two URLs in one bucket were compared once."""
    lengths = np.bincount(places)
    return int(lengths @ (lengths - 1)) // 2


def _sharing(places: NDArray[np.int64]) -> int:
    """All but the first URL in each bucket."""
    return places.size - int(np.count_nonzero(np.bincount(places)))
