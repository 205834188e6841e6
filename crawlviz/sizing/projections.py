"""What each method would use and lose after some number of distinct ASCII URLs, without running it."""

import math
import sys

from crawlviz.errors import InputError
from crawlviz.methods import Sizes
from crawlviz.methods.formulas import error_rate_at, expected_false_positives
from crawlviz.methods.growth import chained_table_bytes, list_bytes, set_bytes, sqlite_bytes
from crawlviz.methods.hash_table import FIRST_BUCKETS
from crawlviz.methods.method import bits_as_bytes


def projected_bytes(method: str, urls: int, url_length: float, sizes: Sizes) -> int:
    """What the method's `bytes_used()` would say, in this Python."""
    if array := bit_array(method, sizes):
        return (array[0] + 7) // 8
    strings = urls * (sys.getsizeof("") + url_length)
    match method:
        case "list":
            return round(list_bytes(urls) + strings)
        case "file":
            return round(urls * (url_length + 1))
        case "set":
            return round(set_bytes(urls) + strings)
        case "hashtable":
            return round(chained_table_bytes(urls, FIRST_BUCKETS) + strings)
        case "md5":
            kept = _fingerprints_kept(urls, sizes)
            return set_bytes(kept) + kept * sys.getsizeof(bytes((sizes.md5_bits + 7) // 8))
        case "sqlite":
            return sqlite_bytes(urls, url_length)
    raise InputError(f"There is no projection for the method {method!r}.")


def projected_payload_bytes(method: str, urls: int, url_length: float, sizes: Sizes) -> float:
    """The textbook figure: what the method's `payload_bytes()` would say."""
    if array := bit_array(method, sizes):
        return bits_as_bytes(array[0])
    if method == "md5":
        return bits_as_bytes(_fingerprints_kept(urls, sizes) * sizes.md5_bits)
    return round(urls * url_length)


def projected_false_positives(method: str, urls: int, sizes: Sizes) -> float:
    """How many of the URLs are expected to be taken for seen, and so dropped."""
    if array := bit_array(method, sizes):
        return expected_false_positives(urls, *array)
    if method == "md5":
        # Fingerprints collide as URLs do in a bitmap with a bit for every possible fingerprint.
        return expected_false_positives(urls, 2**sizes.md5_bits, 1)
    return 0.0


def projected_error_rate(method: str, urls: int, sizes: Sizes) -> float:
    """The chance that one more new URL would be dropped."""
    if array := bit_array(method, sizes):
        return error_rate_at(urls, *array)
    return error_rate_at(urls, 2**sizes.md5_bits, 1) if method == "md5" else 0.0


def bit_array(method: str, sizes: Sizes) -> tuple[int, int] | None:
    """The bits and hashes of a method that is a bit array."""
    return {"bitmap": (sizes.bitmap_bits, 1), "bloom": (sizes.bloom_bits, sizes.bloom_hashes)}.get(method)


def _fingerprints_kept(urls: int, sizes: Sizes) -> int:
    possible: int = 2**sizes.md5_bits
    return round(possible * -math.expm1(urls * math.log1p(-1 / possible)))
