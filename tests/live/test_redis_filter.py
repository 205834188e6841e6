import json
import socket
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from crawlviz import BloomFilter, InputError
from crawlviz.redis import RedisBloomFilter
from tests.live.redis_server import PASSWORD, contents, running_redis
from tests.support import FIXTURES, ROOT

URLS = [f"https://example.com/é/{i}" for i in range(400)]
WORKER = """
import sys
from crawlviz.redis import RedisBloomFilter
print("ready", flush=True)
sys.stdin.read()
with RedisBloomFilter(10**6, 7, url=sys.argv[1], key="seen") as seen:
    print(*(i for i in range(1000) if not seen.check(f"/{i}")))
"""


@pytest.fixture
def server(tmp_path):
    with running_redis(tmp_path) as server:
        yield server


def open_filter(server, bits=1001, hashes=3, seed=5):
    return RedisBloomFilter(bits, hashes, seed, url=server.url, key="seen")


def test_answers_and_bits_are_those_of_the_local_filter(server):
    local = BloomFilter(1001, 3, seed=5)
    with open_filter(server) as shared:
        answers = [shared.check(url) for url in URLS * 2]
    assert answers == [local.check(url) for url in URLS * 2]
    assert 300 < shared.stored == answers.count(False) < 400
    assert server.client.get("seen") == local.array


def test_a_check_is_one_script(server):
    with open_filter(server) as shared:
        shared.check("/the-first-sends-the-script")
        server.client.config_resetstat()
        shared.check("/a")
    assert server.client.info("commandstats")["cmdstat_evalsha"]["calls"] == 1


def test_four_processes_are_never_both_told_that_a_url_is_new(server):
    command = [sys.executable, "-c", WORKER, server.url]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    workers = [subprocess.Popen(command, cwd=ROOT, text=True, **pipes) for _ in range(4)]
    assert [worker.stdout.readline() for worker in workers] == ["ready\n"] * 4
    for worker in workers:
        worker.stdin.close()
    told_new = []
    for worker in workers:
        with worker:
            told_new += map(int, worker.stdout.read().split())
    assert [worker.returncode for worker in workers] == [0] * 4
    assert sorted(told_new) == list(range(1000))
    assert server.client.hget("seen:header", "stored") == b"1000"


def test_version_1_opens(server):
    stored = json.loads((FIXTURES / "stored" / "redis-filter-v1.json").read_bytes())
    server.client.set("seen", bytes.fromhex(stored["seen"]))
    server.client.hset("seen:header", mapping=stored["seen:header"])
    with open_filter(server, bits=128) as shared:
        assert shared.stored == 2
        assert [shared.check(url) for url in ("/a", "/b", "/c")] == [True, True, False]


@pytest.mark.parametrize(
    ("command", "arguments", "cause"),
    [
        ("PING", {"bits": 1002}, "bits=1001, not 1002"),
        ("PING", {"hashes": 4, "seed": 0}, "hashes=3, not 4; seed=5, not 0"),
        ("HSET seen:header version 3", {}, "has version 3"),
        ("HSET seen:header stored many", {}, "'stored' is not a whole number"),
        ("HDEL seen:header id", {}, "is damaged"),
        ("DEL seen", {}, "deleted, evicted or changed"),
        ("APPEND seen more", {}, "deleted, evicted or changed"),
        ("DEL seen:header", {}, "not a crawlviz Bloom filter"),
        ("SET seen:header mine", {}, "not a crawlviz Bloom filter"),
    ],
)
def test_another_or_a_damaged_filter_is_refused_and_left_alone(server, command, arguments, cause):
    open_filter(server).close()
    server.client.execute_command(*command.split())
    before = contents(server)
    with pytest.raises(InputError, match=cause):
        open_filter(server, **arguments)
    assert contents(server) == before


@pytest.mark.parametrize("lost", [["seen"], ["seen:header"], ["seen", "seen:header"]])
def test_a_filter_lost_while_in_use_is_an_error(server, lost):
    with open_filter(server) as shared:
        shared.check("/a")
        server.client.delete(*lost)
        with suppress(InputError):
            open_filter(server).close()  # A worker that joins now may make an empty one.
        with pytest.raises(InputError, match="deleted, evicted or rolled back"):
            shared.check("/a")


def test_a_filter_put_back_to_an_old_snapshot_is_an_error(server):
    with open_filter(server) as shared:
        snapshot = contents(server)
        shared.check("/a")
        for key, value in snapshot.items():
            server.client.restore(key, 0, value, replace=True)
        with pytest.raises(InputError, match="rolled back"):
            shared.check("/a")


def test_redis_down_is_an_error_that_keeps_the_password(server):
    with open_filter(server) as shared:
        server.stop()
        for attempt in (lambda: shared.check("/a"), lambda: open_filter(server)):
            with pytest.raises(ConnectionError, match="Redis failed") as failure:
                attempt()
            assert PASSWORD not in "".join(traceback.format_exception(failure.value))


def test_a_lost_reply_is_an_error_and_not_a_second_try(server):
    def relay_until_a_check(listener):
        with listener.accept()[0] as near, socket.create_connection(("127.0.0.1", server.port)) as far:

            def relay_replies():
                while (reply := far.recv(65536)) and reply != b"$3\r\n0 1\r\n":  # New, and 1 stored.
                    near.sendall(reply)
                near.shutdown(socket.SHUT_RDWR)

            replies = threads.submit(relay_replies)
            with suppress(OSError):
                while request := near.recv(65536):
                    far.sendall(request)
            far.shutdown(socket.SHUT_WR)
            replies.result()

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:
        threads.submit(relay_until_a_check, listener)
        url = f"redis://:{PASSWORD}@127.0.0.1:{listener.getsockname()[1]}?retry_on_timeout=true"
        with RedisBloomFilter(1001, 3, url=url, key="seen") as shared, pytest.raises(ConnectionError):
            shared.check("/a")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()  # Nobody called again.
    assert server.client.hget("seen:header", "stored") == b"1"


@pytest.mark.parametrize(
    "url",
    [
        "",
        "127.0.0.1:{port}",
        "redis://:{port}",
        "redis://:{password}/x@127.0.0.1:{port}",
        "redis://127.0.0.1:{password}",
        "redis://:{password}@127.0.0.1:{port}/db1",
        "redis://:{password}@127.0.0.1:{port}/0?socket_timout=30",
    ],
)
def test_a_bad_url_is_refused_without_being_quoted(server, url):
    with pytest.raises(InputError, match="must look like") as failure:
        RedisBloomFilter(8, 1, url=url.format(port=server.port, password=PASSWORD), key="seen")
    assert PASSWORD not in "".join(traceback.format_exception(failure.value))


@pytest.mark.parametrize("key", ["", None, b"seen"])
def test_a_key_that_is_not_a_name_is_refused(server, key):
    with pytest.raises(InputError, match="key must be text"):
        RedisBloomFilter(8, 1, url=server.url, key=key)


def test_more_bits_than_a_key_holds_are_refused(server):
    with pytest.raises(InputError, match=r"bits in one Redis key .* to 4,294,967,296, .* at least 2 shards"):
        open_filter(server, bits=2**32 + 1)


@pytest.mark.parametrize("extra", ["redis", "scrapy"])
def test_a_missing_extra_says_what_to_install(extra):
    without_extras = "import sys; sys.modules.update(redis=None, scrapy=None)"
    code = f"{without_extras}; import crawlviz; print('ok'); import crawlviz.{extra}"
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert result.stdout == "ok\n"
    assert result.stderr.endswith(f'In a clone of crawlviz, run: pip install ".[{extra}]"\n')
