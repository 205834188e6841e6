"""Many URLs at once, with numpy. The answers are those of `hashing.py` and `bloom.py`."""

import io
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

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
    clear = _set_bits(np.frombuffer(array, dtype=np.uint8), _position_columns(urls, bits, hashes, seed))
    return (clear == 0).tolist(), int(np.count_nonzero(clear) - np.count_nonzero(clear == hashes))


def _set_bits(array: NDArray[np.uint8], columns: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Set each column's bits, and count for each those that were still clear at its turn. Uses up `columns`."""
    offsets = columns.ravel()
    narrowest = np.uint32 if array.size <= 2**29 else np.uint64  # 32 bits are half the work.
    positions: NDArray[np.unsignedinteger[Any]] = offsets.astype(narrowest)
    offsets >>= 3
    masks = _masks(positions)
    clear = (array.take(offsets, mode="wrap") & masks) == 0  # Nothing wraps: that mode is the fastest.

    # Order matters only for a clear bit that is named twice. Sorting finds those.
    named = positions.compress(clear)
    named.sort()
    contested = named[1:][named[1:] == named[:-1]]
    np.bitwise_or.at(array, contested >> 3, _masks(contested))

    # What is still clear is named once, so adding sets it. `add.at` is far faster than `bitwise_or.at`.
    masks &= ~array.take(offsets, mode="wrap")
    np.add.at(array, offsets, masks)

    # A contested bit was clear only for the first URL to name it.
    rivals = np.flatnonzero(clear & (masks == 0))
    turns = rivals % columns.shape[1]
    contest = contested.searchsorted(positions[rivals])
    first_turn = np.full(contested.size, columns.shape[1])
    np.minimum.at(first_turn, contest, turns)
    clear[rivals] = turns == first_turn[contest]
    counts: NDArray[np.uint8] = clear.reshape(columns.shape).sum(axis=0, dtype=np.uint8)
    return counts


def _masks(positions: NDArray[np.unsignedinteger[Any]]) -> NDArray[np.uint8]:
    """Each position's bit within its byte."""
    return np.uint8(0x80) >> (positions.astype(np.uint8) & np.uint8(7))


def _position_columns(urls: Sequence[str], bits: int, hashes: int, seed: int) -> NDArray[np.int64]:
    """A column for each URL, because numpy is fastest along long rows."""
    h1, h2 = np.frombuffer(_digests(urls, seed), dtype="<u8").reshape(-1, 2).T
    # Unsigned 64-bit arithmetic wraps by itself, so nothing needs masking.
    values = np.empty((hashes, len(urls)), dtype=np.uint64)
    values[0] = h1
    for row in range(1, hashes):
        np.add(values[row - 1], h2, out=values[row])
    spare = np.empty_like(values)  # Reused, because a new array at each step would overflow the cache.
    for multiplier in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        values ^= np.right_shift(values, _33, out=spare)
        values *= np.uint64(multiplier)
    values ^= np.right_shift(values, _33, out=spare)
    # The remainder, the long way round: numpy divides by one number much faster than it takes `%`.
    np.floor_divide(values, np.uint64(bits), out=spare)
    values -= np.multiply(spare, np.uint64(bits), out=spare)
    return values.view(np.int64)


def _digests(urls: Sequence[str], seed: int) -> bytes:
    # mmh3 reads an ASCII string in place. Any other it would enlarge with a cached copy in UTF-8.
    keys: Iterable[str | bytes] = urls if "".join(urls).isascii() else map(str.encode, urls)
    digests = io.BytesIO()  # Faster than `join`, which would first keep every digest in a list.
    digests.writelines(map(mmh3.hash_bytes, keys, repeat(seed)) if seed else map(mmh3.hash_bytes, keys))
    return digests.getvalue()
