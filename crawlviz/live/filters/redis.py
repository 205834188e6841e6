"""A Bloom filter in plain Redis: the bits in a string, and what they mean in a hash beside it."""

import os
import re
from typing import Any, Self
from urllib.parse import urlsplit

from crawlviz.errors import InputError, require_whole
from crawlviz.live.filters.header import make_header, require_agreement, whole_field
from crawlviz.methods.formulas import MAX_HASHES
from crawlviz.methods.hashing import MAX_SEED, positions
from crawlviz.methods.stores.bit_array import MAX_REDIS_BITS

try:
    from redis import Redis, RedisError
    from redis.backoff import NoBackoff
    from redis.retry import Retry
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'The Redis filter needs the redis package. In a clone of crawlviz, run: pip install ".[redis]"',
        name=error.name,
    ) from error

TIMEOUT_SECONDS = 10


# Given the last position and a header, makes the filter unless either key exists. Returns what is there.
_OPEN = """
local bits, header = KEYS[1], KEYS[2]
if redis.call('EXISTS', bits, header) == 0 then
    redis.call('SETBIT', bits, ARGV[1], 0)
    redis.call('HSET', header, unpack(ARGV, 2))
end
return {
    redis.call('TYPE', header).ok == 'hash' and redis.call('HGETALL', header) or {},
    redis.call('TYPE', bits).ok == 'string' and redis.call('STRLEN', bits) or 0,
}
"""

# Given the filter's id, bytes and last known count, and then a URL's positions, returns {seen, count}.
# Returns nil if the filter is gone, or has gone back in time, as after a restart from an old snapshot.
_CHECK = """
local bits, header = KEYS[1], KEYS[2]
if redis.call('HGET', header, 'id') ~= ARGV[1]
    or redis.call('STRLEN', bits) ~= tonumber(ARGV[2])
    or tonumber(redis.call('HGET', header, 'stored')) < tonumber(ARGV[3])
then
    return nil
end
local seen = 1
for i = 4, #ARGV do
    if redis.call('SETBIT', bits, ARGV[i], 1) == 0 then seen = 0 end
end
return {seen, redis.call('HINCRBY', header, 'stored', 1 - seen)}
"""


class RedisBloomFilter:
    """`BloomFilter`, bit for bit, shared by all who give the same `url` and `key`.

    `stored` is how many URLs all workers had been told were new, as of this worker's last check.
    Raises `ConnectionError` when Redis fails, and `InputError` when `key` holds anything but this filter.
    """

    def __init__(self, bits: int, hashes: int, seed: int = 0, *, url: str, key: str) -> None:
        require_whole("bits in one Redis key", bits, 1, MAX_REDIS_BITS)
        require_whole("hashes", hashes, 1, MAX_HASHES)
        require_whole("seed", seed, 0, MAX_SEED)
        if not isinstance(key, str) or not key:
            raise InputError(f"key must be text that names the filter in Redis, not {key!r}.")
        self.bits = bits
        self.hashes = hashes
        self.seed = seed
        self._bytes = (bits + 7) // 8
        self._keys = [key, f"{key}:header"]
        self._where = f"The Redis key {key!r}"
        self._client = RedisClient(url)
        try:
            self._id, self.stored = self._open()
        except BaseException:
            self.close()
            raise

    def check(self, url: str) -> bool:
        """Say whether any worker has seen `url`, and remember it."""
        places = positions(url, self.bits, self.hashes, self.seed)
        reply = self._client.run(_CHECK, self._keys, [self._id, self._bytes, self.stored, *places])
        if reply is None:
            raise InputError(f"{self._where} was deleted, evicted or rolled back, and has forgotten URLs.")
        seen, self.stored = reply
        return bool(seen)

    def close(self) -> None:
        """Disconnect. The filter stays in Redis."""
        self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self) -> tuple[str, int]:
        # The id tells this filter from an empty one that another worker makes after Redis has lost it.
        wanted = make_header(self.bits, self.hashes, self.seed)
        wanted.update(id=os.urandom(8).hex(), stored=0)
        fields: list[str | int] = [part for pair in wanted.items() for part in pair]
        reply, length = self._client.run(_OPEN, self._keys, [self.bits - 1, *fields])
        found = dict(zip(reply[::2], reply[1::2], strict=True))
        require_agreement(found, wanted, self._where)
        if length != self._bytes or "id" not in found:
            raise InputError(
                f"{self._where} is damaged: part of it was deleted, evicted or changed. "
                f"To start afresh, delete it and {self._keys[1]!r}."
            )
        return found["id"], whole_field(found, "stored", self._where)


class RedisClient:
    """A connection that runs each script once, or fails."""

    def __init__(self, url: str) -> None:
        try:
            _require_address(url)
            self._redis = Redis.from_url(
                url,
                # If only the reply was lost, a second try would find the first one's bits and say "seen".
                retry=Retry(NoBackoff(), retries=0),
                socket_timeout=TIMEOUT_SECONDS,
                socket_connect_timeout=TIMEOUT_SECONDS,
                decode_responses=True,
                encoding_errors="replace",
            )
            pool = self._redis.connection_pool
            pool.connection_class(**pool.connection_kwargs)  # Tries the URL's options, without connecting.
        except (ValueError, TypeError):
            # The URL may hold a password, and the parser's own message may quote part of it.
            raise InputError(
                "The Redis URL must look like redis://:password@host:6379/0, rediss://host or unix:///path, "
                "with any punctuation in the password percent-encoded, and only options that redis-py knows."
            ) from None

    def run(self, script: str, keys: list[str], arguments: list[str | int]) -> Any:
        """One round trip. Redis lets no other command in while a script runs."""
        try:
            return self._redis.eval(script, len(keys), *keys, *map(str, arguments))
        except RedisError as error:
            raise ConnectionError(f"Redis failed: {error}") from error

    def close(self) -> None:
        self._redis.connection_pool.disconnect()


def _require_address(url: str) -> None:
    """Given no host, or a mistyped database, the redis package would quietly try this machine, or database 0."""
    parts = urlsplit(url)
    address = parts.path if parts.scheme == "unix" else parts.hostname
    password_taken_for_address = url.count("@") > parts.netloc.count("@")
    bad_database = parts.scheme != "unix" and not re.fullmatch(r"/?\d*/?", parts.path)
    if not address or password_taken_for_address or bad_database:
        raise ValueError
