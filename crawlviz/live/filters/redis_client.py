"""A connection to one Redis, or to a whole Redis Cluster, that runs each script once or fails."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from crawlviz.errors import InputError

try:
    from redis import Redis, RedisCluster, RedisError
    from redis.backoff import NoBackoff
    from redis.exceptions import AskError, NoScriptError, RedisClusterException, ResponseError, TryAgainError
    from redis.retry import Retry
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'The Redis filter needs the redis package. In a clone of crawlviz, run: pip install ".[redis]"',
        name=error.name,
    ) from error

TIMEOUT_SECONDS = 10
_FAILURES = RedisError, RedisClusterException
# The server has yet to learn the script, or the key has moved to another node, or is moving.
_NOT_RUN = NoScriptError, AskError, TryAgainError
_OPTIONS: dict[str, Any] = {
    # If only the reply was lost, a second try would find the first one's bits and say "seen".
    "retry": Retry(NoBackoff(), retries=0),
    "socket_timeout": TIMEOUT_SECONDS,
    "socket_connect_timeout": TIMEOUT_SECONDS,
    "decode_responses": True,
    "encoding_errors": "replace",
}


class Call(NamedTuple):
    """A script, which Redis runs with no other command in between. On a cluster its keys must share a slot."""

    script: str
    keys: Sequence[str]
    arguments: Sequence[str | int] = ()

    def packed(self) -> bytes:
        """As EVALSHA, in Redis's protocol. redis-py's general packer takes as long as the rest of a check."""
        words = [b"EVALSHA", _sha1(self.script), b"%d" % len(self.keys)]
        words += [str(word).encode() for word in (*self.keys, *self.arguments)]
        return b"*%d\r\n%b" % (len(words), b"".join([b"$%d\r\n%b\r\n" % (len(word), word) for word in words]))


class RedisClient:
    def __init__(self, url: str) -> None:
        self._server = _server_at(url)
        self._cluster: Any = None
        try:
            if _info(self._server, "cluster").get("cluster_enabled"):
                self._cluster = RedisCluster.from_url(url, **_OPTIONS)
        except _FAILURES as error:
            self.close()
            raise _failed(error) from error

    @property
    def is_cluster(self) -> bool:
        return self._cluster is not None

    def run(self, call: Call) -> Any:
        return self.run_all([call])[0]

    def run_all(self, calls: Sequence[Call]) -> list[Any]:
        """One round trip to each server, in any order."""
        replies: list[Any] = [None] * len(calls)
        try:
            for server, indexes in self._by_server([call.keys[0] for call in calls]).items():
                answered = _exchange(server.connection_pool, [calls[index].packed() for index in indexes])
                for index, reply in zip(indexes, answered, strict=True):
                    if isinstance(reply, _NOT_RUN):
                        script, keys, arguments = calls[index]
                        reply = (self._cluster or server).eval(script, len(keys), *keys, *arguments)
                    elif isinstance(reply, Exception):
                        raise reply
                    replies[index] = reply
        except _FAILURES as error:
            if self._cluster:
                with suppress(*_FAILURES):
                    self._cluster.nodes_manager.initialize()  # A replica may have taken over.
            raise _failed(error) from error
        return replies

    def free_memory(self, keys: Sequence[str]) -> list[tuple[int, list[str]]]:
        """For each server that will tell, the bytes that it has left, and which of `keys` belong on it."""
        found = []
        try:
            for server, indexes in self._by_server(keys).items():
                memory = _info(server, "memory")
                if limit := memory.get("maxmemory") or memory.get("total_system_memory"):
                    used = memory["used_memory"] - memory.get("mem_not_counted_for_evict", 0)
                    found.append((max(0, limit - used), [keys[index] for index in indexes]))
        except _FAILURES as error:
            raise _failed(error) from error
        return found

    def close(self) -> None:
        self._server.connection_pool.disconnect()
        if self._cluster:
            self._cluster.disconnect_connection_pools()

    def _by_server(self, keys: Sequence[str]) -> dict[Any, list[int]]:
        indexes = defaultdict(list)
        for index, key in enumerate(keys):
            node = self._cluster and self._cluster.get_node_from_key(key)
            indexes[self._cluster.get_redis_connection(node) if node else self._server].append(index)
        return indexes


@cache
def _sha1(script: str) -> bytes:
    return hashlib.sha1(script.encode(), usedforsecurity=False).hexdigest().encode()


def _exchange(pool: Any, commands: Sequence[bytes]) -> list[Any]:
    """Each command's reply or refusal. redis-py's cluster pipeline would resend one whose reply was lost."""
    connection, replies = pool.get_connection(), []
    try:
        connection.send_packed_command([b"".join(commands)])
        for _ in commands:
            try:
                replies.append(connection.read_response())
            except ResponseError as refusal:
                replies.append(refusal)
    except BaseException:
        connection.disconnect()  # Or the next command would get a reply meant for one of these.
        raise
    finally:
        pool.release(connection)
    return replies


def _failed(error: Exception) -> ConnectionError:
    return ConnectionError(f"Redis failed: {error}")


def _info(server: Any, section: str) -> dict[str, Any]:
    """Empty if this user may not ask."""
    try:
        return dict(server.info(section))
    except ResponseError:
        return {}


def _server_at(url: str) -> Any:
    try:
        _require_address(url)
        server = Redis.from_url(url, **_OPTIONS)
        pool = server.connection_pool
        pool.connection_class(**pool.connection_kwargs)  # Tries the URL's options, without connecting.
    except (ValueError, TypeError):
        # The URL may hold a password, and the parser's own message may quote part of it.
        raise InputError(
            "The Redis URL must look like redis://:password@host:6379/0, rediss://host or unix:///path, "
            "with any punctuation in the password percent-encoded, and only options that redis-py knows."
        ) from None
    return server


def _require_address(url: str) -> None:
    """Given no host, or a mistyped database, the redis package would quietly try this machine, or database 0."""
    parts = urlsplit(url)
    address = parts.path if parts.scheme == "unix" else parts.hostname
    password_taken_for_address = url.count("@") > parts.netloc.count("@")
    bad_database = parts.scheme != "unix" and not re.fullmatch(r"/?\d*/?", parts.path)
    if not address or password_taken_for_address or bad_database:
        raise ValueError
