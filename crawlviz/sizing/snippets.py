"""Lines to paste that build a planned filter. To add one, write its function and list it in `snippets`."""

import math
from dataclasses import dataclass

from crawlviz.messages import say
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
    note = say("snippet.python")
    if filters > 1:
        note += " " + say("snippet.python_split", most=MAX_BITS / 8, filters=filters)
    return Snippet("Python", "python", "\n".join(lines), note)


def _redis(plan: Plan) -> Snippet:
    reached = float(f"{plan.bloom.error_rate:.3g}")
    rate = plan.asked_error_rate or min(max(reached, _REDIS_LEAST_RATE), _REDIS_MOST_RATE)
    filters = math.ceil(plan.urls / _REDIS_MAX_CAPACITY)
    key = "seen" if filters == 1 else "seen:0"
    note = say("snippet.redis", key=key)
    if filters > 1:
        note += " " + say("snippet.redis_split", most=_REDIS_MAX_CAPACITY, last=filters - 1)
    if plan.bits <= MAX_REDIS_BITS:
        note += " " + say("snippet.any_redis")
    line = f"BF.RESERVE {key} {rate} {math.ceil(plan.urls / filters)} NONSCALING"
    return Snippet("Redis", "text", line, note)


def _scrapy(plan: Plan) -> Snippet:
    filters = math.ceil(plan.bits / MAX_BITS)
    bits = math.ceil(plan.bits / filters)
    lines = [
        'DUPEFILTER_CLASS = "crawlviz.scrapy.BloomDupeFilter"',
        f"CRAWLVIZ_BLOOM_BITS = {bits:_}",
        f"CRAWLVIZ_BLOOM_HASHES = {plan.hashes}",
        f"CRAWLVIZ_BLOOM_CAPACITY = {math.ceil(plan.urls / filters):_}",
    ]
    note = say("snippet.scrapy")
    if filters > 1:
        note += " " + say("snippet.scrapy_split", most=MAX_BITS / 8, filters=filters)
    sharing = "snippet.scrapy_shared" if bits <= MAX_REDIS_BITS else "snippet.scrapy_unshared"
    note += " " + say(sharing, most=MAX_REDIS_BITS / 8)
    return Snippet("Scrapy", "python", "\n".join(lines), note)
