"""Numbers as people type them."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal

from crawlviz.errors import InputError
from crawlviz.messages import count_words, say

_NUMBER = re.compile(r"((?:\d{1,3}(?:,\d{3})+|\d[\d_]*)?(?:\.\d+)?(?:e[+-]?\d{1,2})?)\s*([^\W\d]*|%)")
_COUNT_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9}
_SIZE_UNITS = {
    "": 1,
    "b": 1,
    **{f"{prefix}b": 1000**power for power, prefix in enumerate("kmgtp", 1)},
    **{f"{prefix}ib": 1024**power for power, prefix in enumerate("kmgtp", 1)},
    **{prefix: 1000**power for power, prefix in enumerate("kmgtp", 1)},
}


def parse_count(text: str) -> int:
    """A whole number, such as `100000000`, `1e8`, `100M` or `100 million`."""
    value = _parse(text, _COUNT_UNITS | count_words(), "typed.not_a_count")
    if value != int(value):
        raise InputError(say("typed.not_whole", text=repr(text)))
    return int(value)


def parse_rate(text: str) -> float:
    """A share, such as `0.01`, `1e-6` or `1%`."""
    return float(_parse(text, {"": 1, "%": Decimal("0.01")}, "typed.not_a_rate"))


def parse_size(text: str) -> int:
    """Whole bytes, rounded down. `MB` is decimal and `MiB` is binary.

    >>> parse_size("12.5MB"), parse_size("1 KiB"), parse_size("64")
    (12500000, 1024, 64)
    """
    return int(_parse(text, _SIZE_UNITS, "typed.not_a_size"))


def _parse(text: str, units: Mapping[str, int | Decimal], refusal: str) -> Decimal:
    match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip().lower())
    if not match or match[1][:1] in ("", "e") or match[2] not in units or len(text) > 40:
        raise InputError(say(refusal, text=repr(text)))
    return Decimal(match[1].replace(",", "").replace("_", "")) * units[match[2]]
