"""A connection to Redis that runs each script once, or fails."""

import re
from typing import Any
from urllib.parse import urlsplit

from crawlviz.errors import InputError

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


class RedisClient:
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
