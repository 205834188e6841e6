"""Numbers as people type them."""

import re
from collections.abc import Mapping
from decimal import Decimal

from crawlviz.errors import InputError

_NUMBER = re.compile(r"((?:\d{1,3}(?:,\d{3})+|\d[\d_]*)?(?:\.\d+)?(?:e[+-]?\d{1,2})?)\s*([a-z%]*)")
_COUNT_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9}
_COUNT_UNITS |= {"thousand": 10**3, "million": 10**6, "billion": 10**9, "bn": 10**9, "trillion": 10**12}
_SIZE_UNITS = {
    "": 1,
    "b": 1,
    **{f"{prefix}b": 1000**power for power, prefix in enumerate("kmgtp", 1)},
    **{f"{prefix}ib": 1024**power for power, prefix in enumerate("kmgtp", 1)},
    **{prefix: 1000**power for power, prefix in enumerate("kmgtp", 1)},
}


def parse_count(text: str) -> int:
    """A whole number, such as `100000000`, `1e8`, `100M` or `100 million`."""
    value = _parse(text, _COUNT_UNITS, "a count such as 500, 1e8 or 100M")
    if value != int(value):
        raise InputError(f"{text!r} is not a whole number.")
    return int(value)


def parse_rate(text: str) -> float:
    """A share, such as `0.01`, `1e-6` or `1%`."""
    return float(_parse(text, {"": 1, "%": Decimal("0.01")}, "a rate such as 0.01, 1e-6 or 1%"))


def parse_size(text: str) -> int:
    """Whole bytes, rounded down. `MB` is decimal and `MiB` is binary.

    >>> parse_size("12.5MB"), parse_size("1 KiB"), parse_size("64")
    (12500000, 1024, 64)
    """
    return int(_parse(text, _SIZE_UNITS, "a size such as 4096, 120MB or 2GiB"))


def _parse(text: str, units: Mapping[str, int | Decimal], expected: str) -> Decimal:
    match = _NUMBER.fullmatch(text.strip().lower())
    if not match or match[1][:1] in ("", "e") or match[2] not in units or len(text) > 40:
        raise InputError(f"{text!r} is not {expected}.")
    return Decimal(match[1].replace(",", "").replace("_", "")) * units[match[2]]
