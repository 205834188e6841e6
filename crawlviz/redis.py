"""A Bloom filter that many machines share. It needs the `redis` extra. The name here is public API."""

from crawlviz.live.filters.redis import RedisBloomFilter

__all__ = ["RedisBloomFilter"]
