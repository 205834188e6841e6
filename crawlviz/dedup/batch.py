"""Many URLs at once, with numpy. The answers are those of `hashing.py` and `bloom.py`."""

from collections.abc import Iterable, Sequence
from itertools import repeat

import mmh3
import numpy as np
from numpy.typing import NDArray

# A slot for every bit beats sorting, until the bits outnumber the positions by about this much.
_MAX_BITS_A_POSITION = 32
_33 = np.uint64(33)


def all_positions(urls: Iterable[str], bits: int, hashes: int, seed: int = 0) -> NDArray[np.int64]:
    """A row for each URL, equal to its `hashing.positions`.

    >>> all_positions(["https://example.com"], bits=64, hashes=3).tolist()
    [[28, 50, 63]]
    """
    return _position_columns(list(urls), bits, hashes, seed).T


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


def check_chunk(
    array: bytearray, urls: Sequence[str], bits: int, hashes: int, seed: int
) -> tuple[list[bool], int]:
    """Check `urls` in turn against a filter's `array`. Gives the answers and the harmless collisions."""
    taken = _set_bits(np.frombuffer(array, dtype=np.uint8), _position_columns(urls, bits, hashes, seed))
    seen = taken == hashes
    return seen.tolist(), int(np.count_nonzero(taken) - np.count_nonzero(seen))


def _set_bits(array: NDArray[np.uint8], columns: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Set each column's bits, and count for each those that were set before its turn."""
    urls = columns.shape[1]
    taken = (array.take(columns >> 3) & _masks(columns)) != 0
    counts: NDArray[np.uint8] = taken.sum(axis=0, dtype=np.uint8)

    # A claim is a clear bit and the URL that names it, in one number. Sorted, rivals for a bit stand
    # side by side, the earliest URL first.
    shift = urls.bit_length()
    claims = (columns << shift | np.arange(urls)).compress(~taken.ravel())
    claims.sort()
    claimed = claims >> shift
    rivals = np.flatnonzero(claimed[1:] == claimed[:-1]) + 1
    winners = claimed.searchsorted(claimed[rivals])
    late = claims[rivals[claims[rivals] != claims[winners]]]  # A URL may name one bit twice: that isn't late.
    np.add.at(counts, late & (1 << shift) - 1, np.uint8(1))

    # Adding a clear bit once sets it, and numpy's `add.at` is far faster than its `bitwise_or.at`.
    masks = _masks(claimed)
    masks[rivals] = 0
    np.add.at(array, claimed >> 3, masks)
    return counts


def _masks(positions: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Each position's bit within its byte."""
    return np.uint8(0x80) >> (positions.astype(np.uint8) & np.uint8(7))


def _position_columns(urls: Sequence[str], bits: int, hashes: int, seed: int) -> NDArray[np.int64]:
    """A column for each URL, because numpy is fastest along long rows."""
    h1, h2 = np.frombuffer(_digests(urls, seed), dtype="<u8").reshape(-1, 2).T.copy()
    # Unsigned 64-bit arithmetic wraps by itself, so nothing needs masking.
    values: NDArray[np.uint64] = np.arange(hashes, dtype=np.uint64)[:, None] * h2
    values += h1
    for multiplier in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        values ^= values >> _33
        values *= np.uint64(multiplier)
    values ^= values >> _33
    values -= values // np.uint64(bits) * np.uint64(bits)  # The remainder: numpy's `//` is faster than `%`.
    return values.view(np.int64)


def _digests(urls: Sequence[str], seed: int) -> bytes:
    # mmh3 reads an ASCII string in place. Any other it would enlarge with a cached copy in UTF-8.
    keys: Iterable[str | bytes] = urls if "".join(urls).isascii() else map(str.encode, urls)
    return b"".join(map(mmh3.hash_bytes, keys, repeat(seed)))
