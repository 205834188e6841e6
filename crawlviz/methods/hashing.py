"""Hashing that is the same on every machine, unlike Python's salted `hash()`."""

import mmh3

MAX_SEED = 2**32 - 1
_64_BITS = (1 << 64) - 1


def positions(url: str, bits: int, hashes: int, seed: int = 0) -> list[int]:
    """The `hashes` positions of `url` in an array of `bits`.

    >>> positions("https://example.com", bits=64, hashes=3)
    [28, 50, 63]
    """
    h1, h2 = mmh3.mmh3_x64_128_utupledigest(url.encode(), seed)
    return [_mix((h1 + i * h2) & _64_BITS) % bits for i in range(hashes)]


def first_position(url: str, bits: int, seed: int = 0) -> int:
    """Position 0 alone."""
    return _mix(mmh3.mmh3_x64_128_utupledigest(url.encode(), seed)[0]) % bits


def _mix(value: int) -> int:
    """MurmurHash3's 64-bit finaliser.

    Without it, a URL's positions are evenly spaced, and small filters err far more than the formula says.
    """
    value = ((value ^ value >> 33) * 0xFF51AFD7ED558CCD) & _64_BITS
    value = ((value ^ value >> 33) * 0xC4CEB9FE1A85EC53) & _64_BITS
    return value ^ value >> 33
