"""Many URLs at once, with numpy. The answers are those of `hashing.py` and `bloom.py`."""

from collections.abc import Iterable
from itertools import repeat

import mmh3
import numpy as np
from numpy.typing import NDArray

# A slot for every bit beats sorting, until the bits outnumber the positions by about this much.
_MAX_BITS_A_POSITION = 32


def all_positions(urls: Iterable[str], bits: int, hashes: int, seed: int = 0) -> NDArray[np.int64]:
    """A row for each URL, equal to its `hashing.positions`.

    >>> all_positions(["https://example.com"], bits=64, hashes=3).tolist()
    [[28, 50, 63]]
    """
    digests = b"".join(map(mmh3.mmh3_x64_128_digest, map(str.encode, urls), repeat(seed)))
    halves = np.frombuffer(digests, dtype="<u8").reshape(-1, 2)
    # Unsigned 64-bit arithmetic wraps by itself, so nothing needs masking.
    values: NDArray[np.uint64] = halves[:, :1] + np.arange(hashes, dtype=np.uint64) * halves[:, 1:]
    for multiplier in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        values ^= values >> np.uint64(33)
        values *= np.uint64(multiplier)
    values ^= values >> np.uint64(33)
    return (values % np.uint64(bits)).astype(np.int64)


def taken_for_seen(positions: NDArray[np.int64]) -> NDArray[np.bool_]:
    """What an empty filter answers when it checks each row of `positions` in turn.

    A URL taken for seen changes no bit. So a URL is new exactly when it is the first to name one of its bits.

    >>> taken_for_seen(np.array([[0, 1], [2, 3], [1, 2]])).tolist()
    [False, False, True]
    """
    urls, hashes = positions.shape
    slots = positions.ravel()
    if slots.max(initial=0) > _MAX_BITS_A_POSITION * slots.size:
        slots = np.unique(slots, return_inverse=True)[1]
    rows = np.repeat(np.arange(urls), hashes)
    first_row = np.full(slots.max(initial=0) + 1, urls)
    np.minimum.at(first_row, slots, rows)
    seen = np.ones(urls, dtype=np.bool_)
    seen[rows[first_row[slots] == rows]] = False
    return seen
