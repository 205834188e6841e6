"""The arithmetic of Bloom filters."""

import math

MAX_HASHES = 32


def bits_for(urls: int, error_rate: float) -> int:
    """The fewest bits with which a Bloom filter holding `urls` errs at `error_rate`."""
    return math.ceil(-max(urls, 1) * math.log(error_rate) / math.log(2) ** 2)


def best_hashes(bits: int, urls: int) -> int:
    """The number of hashes that leaves half of the bits set, which errs least."""
    return min(MAX_HASHES, max(1, round(bits / max(urls, 1) * math.log(2))))


def false_positive_chance(bits_set: float, bits: int, hashes: int) -> float:
    """The chance that a new URL finds all of its bits set."""
    return (bits_set / bits) ** hashes


def error_rate_at(urls: float, bits: int, hashes: int) -> float:
    """The expected chance of a false positive once `urls` URLs have been checked."""
    if bits == 1:
        return float(urls > 0)
    share_set = -math.expm1(hashes * urls * math.log1p(-1 / bits))
    return share_set**hashes
