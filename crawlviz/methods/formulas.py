"""The arithmetic of Bloom filters."""

import math

MAX_HASHES = 32
_TERMS_SUMMED = 2_000
_GROUP_SHARE = 0.002


def bits_for(urls: int, error_rate: float) -> int:
    """The fewest bits with which a Bloom filter holding `urls` errs at `error_rate`."""
    return math.ceil(-max(urls, 1) * math.log(error_rate) / math.log(2) ** 2)


def best_hashes(bits: int, urls: int) -> int:
    """The number of hashes that leaves half of the bits set, which errs least."""
    return min(MAX_HASHES, max(1, round(bits / max(urls, 1) * math.log(2))))


def error_rate_at(urls: float, bits: int, hashes: int) -> float:
    """The expected chance of a false positive once `urls` URLs have been checked."""
    if bits == 1:
        return float(urls > 0)
    share_set = -math.expm1(hashes * urls * math.log1p(-1 / bits))
    return share_set**hashes


def expected_false_positives(urls: int, bits: int, hashes: int) -> float:
    """How many of `urls` new URLs a filter is expected to refuse as it fills.

    Each URL meets only the bits of those before it, so this is a sum, far below `urls` times the final rate.

    >>> round(expected_false_positives(8, bits=8, hashes=1), 2)
    2.75
    """
    total = 0.0
    done = 0
    while done < urls:
        # Late terms change slowly, so a group of them counts as its middle one. Ten billion URLs take
        # 10,000 terms, and the sum is within 0.02%.
        group = 1 if done < _TERMS_SUMMED else min(urls - done, int(done * _GROUP_SHARE))
        total += group * error_rate_at(done + (group - 1) / 2, bits, hashes)
        done += group
    return total
