"""Lines to paste that build a planned filter. To add one, write its function and list it in `snippets`."""

import math
from dataclasses import dataclass

from crawlviz.messages import format_bytes
from crawlviz.methods.stores.bit_array import MAX_BITS, MAX_REDIS_BITS
from crawlviz.sizing.plan import Plan

_REDIS_MAX_CAPACITY = 2**30
# Redis refuses a rate of 0 or 1, which a worked-out rate can round to.
_REDIS_LEAST_RATE, _REDIS_MOST_RATE = 1e-15, 0.99


@dataclass(frozen=True)
class Snippet:
    title: str
    language: str
    code: str
    note: str


def snippets(plan: Plan) -> list[Snippet]:
    return [write(plan) for write in (_python, _redis, _scrapy)]


def _python(plan: Plan) -> Snippet:
    filters = math.ceil(plan.bits / MAX_BITS)
    lines = [
        "from crawlviz import BloomFilter",
        "",
        f"seen = BloomFilter(bits={math.ceil(plan.bits / filters):_}, hashes={plan.hashes})",
    ]
    note = "seen.check(url) remembers the URL, and returns True if it was seen before."
    if filters > 1:
        note += (
            f" One filter has at most {format_bytes(MAX_BITS / 8)}, so make {filters} like this one,"
            " and choose among them by a hash of the URL."
        )
    return Snippet("Python", "python", "\n".join(lines), note)


def _redis(plan: Plan) -> Snippet:
    reached = float(f"{plan.project('bloom').error_rate:.3g}")
    rate = plan.asked_error_rate or min(max(reached, _REDIS_LEAST_RATE), _REDIS_MOST_RATE)
    filters = math.ceil(plan.urls / _REDIS_MAX_CAPACITY)
    key = "seen" if filters == 1 else "seen:0"
    note = (
        f"BF.ADD {key} URL returns 1 for a new URL. It needs Redis 8 or the Bloom module. "
        "Redis picks its own bits and k, and refuses URLs once full."
    )
    if filters > 1:
        note += (
            f" One filter holds at most {_REDIS_MAX_CAPACITY:,} URLs, so reserve seen:0 to seen:{filters - 1}"
            " alike, and choose among them by a hash of the URL."
        )
    if plan.bits <= MAX_REDIS_BITS:
        note += " On any Redis, crawlviz.redis.RedisBloomFilter takes the Python line's bits and hashes."
    return Snippet(
        "Redis", "text", f"BF.RESERVE {key} {rate} {math.ceil(plan.urls / filters)} NONSCALING", note
    )


def _scrapy(plan: Plan) -> Snippet:
    filters = math.ceil(plan.bits / MAX_BITS)
    bits = math.ceil(plan.bits / filters)
    lines = [
        'DUPEFILTER_CLASS = "crawlviz.scrapy.BloomDupeFilter"',
        f"CRAWLVIZ_BLOOM_BITS = {bits:_}",
        f"CRAWLVIZ_BLOOM_HASHES = {plan.hashes}",
        f"CRAWLVIZ_BLOOM_CAPACITY = {math.ceil(plan.urls / filters):_}",
    ]
    note = (
        "For settings.py. It hashes Scrapy's request fingerprint, not the URL, so it loses as many pages"
        " as predicted, but not the same ones as the dashboard."
    )
    if filters > 1:
        note += (
            f" One filter has at most {format_bytes(MAX_BITS / 8)}, so split the sites among {filters} crawls"
            " like this one."
        )
    if bits <= MAX_REDIS_BITS:
        note += " To share the filter between machines, set CRAWLVIZ_REDIS_URL and CRAWLVIZ_REDIS_KEY too."
    else:
        note += f" It is too large to share in Redis, where a key holds {format_bytes(MAX_REDIS_BITS / 8)}."
    return Snippet("Scrapy", "python", "\n".join(lines), note)
