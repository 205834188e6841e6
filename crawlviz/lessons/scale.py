"""Facts about 100 million URLs, as in `huge.bloom_bytes`. All are projected, by the formulas behind Size a filter."""

from collections.abc import Callable
from functools import cache

from crawlviz.methods import Bitmap, Md5Set, UrlSet
from crawlviz.methods.formulas import expected_false_positives
from crawlviz.sizing.plan import Plan, make_plan

URLS = 100_000_000


@cache
def _plan() -> Plan:
    return make_plan(URLS, error_rate=0.01)


def _dropped(hashes: int) -> float:
    """The share dropped with one bit for each URL."""
    return expected_false_positives(URLS, URLS, hashes) / URLS


HUGE_FACTS: dict[str, Callable[[], float]] = {
    "url_length": lambda: _plan().url_length,
    "set_bytes": lambda: _plan().projections[UrlSet].bytes,
    "md5_bytes": lambda: _plan().projections[Md5Set].bytes,
    "md5_saving": lambda: 1 - _plan().projections[Md5Set].bytes / _plan().projections[UrlSet].bytes,
    "tight_bytes": lambda: URLS / 8,
    "tight_dropped": lambda: _dropped(1),
    "tight_percent": lambda: 100 * _dropped(1),
    "tight_dropped_by_3": lambda: _dropped(3),
    "bloom_bytes": lambda: _plan().bloom.bytes,
    "bloom_megabytes": lambda: _plan().bloom.bytes / 1e6,
    "bloom_bits_each": lambda: _plan().bits / URLS,
    "bloom_hashes": lambda: _plan().hashes,
    "bloom_dropped": lambda: _plan().bloom.expected_false_positives / URLS,
    "bitmap_dropped": lambda: _plan().projections[Bitmap].expected_false_positives / URLS,
}
