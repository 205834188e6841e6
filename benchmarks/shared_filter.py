"""The filter in Redis against scrapy-redis's set, singly and in batches, on one server and on a cluster."""

import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from scrapy_redis.dupefilter import RFPDupeFilter

from benchmarks.dupe_filters import ERROR_RATE, crawler_for, new_requests
from crawlviz.cli.terminal import table
from crawlviz.messages import format_bytes
from crawlviz.redis import RedisBloomFilter
from crawlviz.scrapy import BloomDupeFilter
from crawlviz.sizing.plan import make_plan
from tests.live.redis_server import running_cluster, running_redis

CAPACITY, AT_A_TURN, TURNS = 1_000_000, 2_000, 15
PLAN = make_plan(CAPACITY, ERROR_RATE)
# Makes new input, and checks it.
Contender = tuple[Callable[[int], list[Any]], Callable[[list[Any]], object]]


def _fingerprints(count: int) -> list[str]:
    return [os.urandom(20).hex() for _ in range(count)]


def _singly(check: Callable[[Any], object]) -> Callable[[list[Any]], object]:
    return lambda items: list(map(check, items))


def _race(contenders: dict[str, Contender]) -> None:
    """By the clock, since the server's time counts too. The first is the one to compare with."""
    best = dict.fromkeys(contenders, 0.0)
    for _ in range(TURNS):
        for name, (make, check) in contenders.items():
            items = make(AT_A_TURN)
            began = time.perf_counter()
            check(items)
            best[name] = max(best[name], AT_A_TURN / (time.perf_counter() - began))
    first = next(iter(best.values()))
    rows = [[name, f"{rate:,.0f}", f"{rate / first:.2f}"] for name, rate in best.items()]
    print(table([["", "a second", "ratio"], *rows]), end="\n\n")


def _ours(where: str, url: str) -> dict[str, Contender]:
    contenders: dict[str, Contender] = {}
    for shards in (1, 2, 3):
        shared = RedisBloomFilter(PLAN.bits, PLAN.hashes, url=url, key=f"in-{shards}", shards=shards)
        contenders[f"check, {where}, shards={shards}"] = _fingerprints, _singly(shared.check)
        contenders[f"check_all, {where}, shards={shards}"] = _fingerprints, shared.check_all
    return contenders


def _compare_memory(server: Any) -> None:
    def grows_by(fill: Callable[[list[str]], object]) -> int:
        before = server.client.info("memory")["used_memory"]
        for _ in range(CAPACITY // 500):
            fill(_fingerprints(500))
        return int(server.client.info("memory")["used_memory"] - before)

    before = server.client.info("memory")["used_memory"]
    with RedisBloomFilter(PLAN.bits, PLAN.hashes, url=server.url, key="full") as shared:
        ours = server.client.info("memory")["used_memory"] - before + grows_by(shared.check_all)
    theirs = grows_by(lambda keys: server.client.sadd("full-set", *keys))
    print(
        f"{CAPACITY:,} requests: {format_bytes(ours)} against {format_bytes(theirs)}, 1/{theirs / ours:.0f}"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running_redis(folder) as server:
        with running_cluster(folder) as nodes:
            sadd = _fingerprints, _singly(partial(server.client.sadd, "set"))
            _race({"SADD": sadd, **_ours("one server", server.url), **_ours("three nodes", nodes[0].url)})
        bloom = BloomDupeFilter(
            crawler_for(CAPACITY, CRAWLVIZ_REDIS_URL=server.url, CRAWLVIZ_REDIS_KEY="requests")
        )
        filters = {"scrapy-redis": RFPDupeFilter(server.client, "dupefilter"), "BloomDupeFilter": bloom}
        _race(
            {
                f"{name}, a request": (new_requests, _singly(each.request_seen))
                for name, each in filters.items()
            }
        )
        _compare_memory(server)


if __name__ == "__main__":
    main()
