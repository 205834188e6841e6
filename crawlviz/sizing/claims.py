"""Things often said about dedup, checked. The arithmetic picks each verdict as well as each figure."""

import math
import sys
from dataclasses import dataclass
from functools import cache

from crawlviz.messages import format_bytes, format_count, format_rate
from crawlviz.methods.bloom import BloomFilter
from crawlviz.methods.formulas import best_hashes, bits_for, expected_false_positives
from crawlviz.methods.growth import set_bytes
from crawlviz.methods.stores.fingerprints import MD5_BITS
from crawlviz.sizing.plan import make_plan

_URLS = 100_000_000
_PLAN = make_plan(_URLS, error_rate=0.01)
_TOLERABLE_LOSS = 0.01
_FAST_DISK = 10**9  # Bytes a second.


@dataclass(frozen=True)
class Claim:
    claim: str
    verdict: str
    evidence: str
    basis: str = "projected"


@cache
def checked_claims() -> tuple[Claim, ...]:
    return (
        _a_bit_for_each_url(),
        _eight_urls_in_eight_bits(),
        _more_hashes(),
        _md5_shrinks(),
        _md5_never_collides(),
        _share_of_a_hash_table(),
        _bloom_filter_rules(),
        _text_file(),
    )


def _a_bit_for_each_url() -> Claim:
    share = expected_false_positives(_URLS, _URLS, 1) / _URLS
    return Claim(
        "100 million URLs fit a 12 MB bitmap",
        "Misleading" if share > _TOLERABLE_LOSS else "True",
        f"A bit for each takes {format_bytes(_URLS / 8)}, and {format_rate(share)} of them are dropped.",
    )


def _eight_urls_in_eight_bits() -> Claim:
    all_apart = math.factorial(8) / 8**8
    return Claim(
        "8 URLs take 8 bits",
        "Rarely" if all_apart < 0.5 else "Usually",
        f"They avoid a collision {format_rate(all_apart)} of the time; "
        f"{format_count(expected_false_positives(8, 8, 1))} are dropped on average.",
    )


def _more_hashes() -> Claim:
    tight, roomy = (
        [expected_false_positives(_URLS, bits, k) for k in (1, 2, 3)] for bits in (_URLS, _PLAN.bits)
    )
    return Claim(
        "More hashes mean fewer collisions",
        "True" if tight[-1] < tight[0] else "Only with enough bits" if roomy[-1] < roomy[0] else "False",
        f"Of 100 million URLs in {format_bytes(_URLS / 8)}, k = 1, 2 and 3 drop "
        f"{', '.join(map(format_count, tight))}. In {format_bytes(_PLAN.bits / 8)} the best k is "
        f"{best_hashes(_PLAN.bits, _URLS)}.",
    )


def _md5_shrinks() -> Claim:
    whole = _PLAN.project("set").bytes
    raw_saving = 1 - _PLAN.project("md5").bytes / whole
    hex_saving = 1 - (set_bytes(_URLS) + _URLS * sys.getsizeof("f" * (MD5_BITS // 4))) / whole
    payload_saving = 1 - _PLAN.project("md5").payload_bytes / _PLAN.project("set").payload_bytes
    return Claim(
        "MD5 shrinks a 100-byte URL to 16",
        "Only on paper" if raw_saving < payload_saving else "True",
        f"A Python set of 100 million {_PLAN.url_length}-character URLs shrinks {raw_saving:.0%} with raw "
        f"digests and {hex_saving:.0%} with hex, where the textbook figure shrinks {payload_saving:.0%}.",
    )


def _md5_never_collides() -> Claim:
    full = _PLAN.project("md5").expected_false_positives
    return Claim(
        "MD5 never collides",
        "True in practice" if full < 1e-9 else "False",
        f"The chance of an accident among 100 million URLs is {format_count(full)}. "
        f"Cut to 32 bits, it drops {format_count(expected_false_positives(_URLS, 2**32, 1))}.",
    )


def _share_of_a_hash_table() -> Claim:
    rate_at_an_eighth = make_plan(_URLS, memory=_URLS * 16 // 8).project("bloom").error_rate
    times_smaller = _PLAN.project("set").bytes / _PLAN.project("bloom").bytes
    return Claim(
        "A Bloom filter needs 1/8 to 1/4 of a hash table",
        "True" if 4 <= times_smaller <= 8 else "It depends",
        f"It is 1/8 of 16-byte entries at an error rate of {format_rate(rate_at_an_eighth)}, "
        f"and 1/{math.floor(times_smaller)} of a Python set at 1%.",
    )


def _bloom_filter_rules() -> Claim:
    urls = [f"https://example.com/{number}" for number in range(2_000)]
    half = len(urls) // 2
    bits = bits_for(half, 0.01)
    bloom = BloomFilter(bits, best_hashes(bits, half))
    refused = bloom.check_all(urls)
    early, late = sum(refused[:half]), sum(refused[half:])
    forgotten = bloom.check_all(urls).count(False)
    deleted = set(bloom.places(urls[0]))
    harmed = sum(not deleted.isdisjoint(bloom.places(url)) for url in urls[1:])
    return Claim(
        "A Bloom filter has no false negatives, cannot delete, and errs more as it fills",
        "True" if not forgotten and harmed and late > early else "False",
        f"Of {len(urls):,} URLs it forgot {forgotten}, and dropped {early} of the first half and {late} of the "
        f"second. Clearing one URL's bits would forget {harmed} others.",
        basis="measured",
    )


def _text_file() -> Claim:
    size = _PLAN.resized(10**10).project("file").bytes
    seconds = size / _FAST_DISK
    return Claim(
        "A text file of 10 billion URLs is hopeless",
        "True" if seconds > 1 else "False",
        f"Each new URL scans {format_bytes(size)}: {seconds:,.0f} seconds at {format_bytes(_FAST_DISK)} a second.",
    )
