"""The printed settings under scrapy-redis's scheduler, which shares the queue."""

import threading

import pytest

from tests.live.redis_server import PASSWORD, running_cluster, running_redis, wait_until
from tests.live.spiders import finish, lines_for, start_spider
from tests.live.web_site import page

SECTIONS = [f"/{i}" for i in range(9)]
EVERY_PAGE = sorted(["/", *SECTIONS, *(f"{section}/leaf" for section in SECTIONS)])


@pytest.fixture
def server(tmp_path):
    with running_redis(tmp_path) as server:
        yield server


@pytest.fixture
def worker(site, server, tmp_path):
    site.routes["/"] = page(*SECTIONS)
    for section in SECTIONS:
        site.routes |= {section: page("/", *SECTIONS, f"{section}/leaf"), f"{section}/leaf": page("/")}
    started = []

    def worker(*arguments, method="bloom", **settings):
        lines, settings = lines_for("scrapy-redis", method), {"REDIS_URL": server.url} | settings
        started.append(start_spider(tmp_path, f"{site.url}/", lines, *arguments, **settings))
        return started[-1]

    yield worker
    for process in started:
        process.kill()
        process.wait()


def test_of_three_workers_a_killed_one_loses_only_what_it_had_taken(site, worker, tmp_path):
    held, asked_by, all_are_busy = [], {}, threading.Event()

    def holding(reply):
        def hold(request):
            asked_by[request.path] = name = request.headers["User-Agent"]
            if name == "doomed":
                held.append(request.path)
                request.rfile.read()  # Until it is killed.
            else:
                all_are_busy.wait(120)
                reply(request)

        return hold

    site.routes |= {section: holding(site.routes[section]) for section in SECTIONS}
    workers = {
        name: worker("-astay_until=over", USER_AGENT=name, CONCURRENT_REQUESTS=2)
        for name in ("doomed", "second", "third")
    }
    wait_until(lambda: len(asked_by) == 6)
    workers.pop("doomed").kill()
    all_are_busy.set()
    expected = [path for path in EVERY_PAGE if path.removesuffix("/leaf") not in held or path in held]
    wait_until(lambda: len(site.requests) >= len(expected))
    (tmp_path / "over").touch()
    done = [finish(process) for process in workers.values()]
    assert len(held) == 2
    # Each once. Nobody asks again for the two, or reaches their leaves.
    assert sorted(site.requests) == expected
    assert [each.stats["reason"] for each in done] == ["finished"] * 2
    assert max(each.stats["crawlviz/stored"] for each in done) == len(expected)
    assert not any(PASSWORD in each.log or "ERROR" in each.log for each in done)


def test_the_filter_persists_is_flushed_at_the_start_and_is_cleared_at_the_end(site, worker, server):
    finish(worker())
    assert sorted(server.client.keys()) == [b"site:crawlviz", b"site:crawlviz:header"]
    assert finish(worker()).stats["dupefilter/filtered"] == 1
    assert sorted(site.requests) == EVERY_PAGE
    finish(worker(SCHEDULER_FLUSH_ON_START=True, SCHEDULER_PERSIST=False))
    assert sorted(site.requests) == sorted(EVERY_PAGE * 2)
    assert server.client.keys() == []


def test_the_filter_can_be_on_a_cluster(site, worker, tmp_path):
    with running_cluster(tmp_path) as nodes:
        done = finish(worker(CRAWLVIZ_REDIS_URL=nodes[1].url, CRAWLVIZ_REDIS_SHARDS=4))
        assert sum(len(node.client.keys("*:bits")) for node in nodes) == 4
    assert (sorted(site.requests), done.stats["crawlviz/stored"]) == (EVERY_PAGE, len(EVERY_PAGE))


def test_the_lines_for_a_set_run(site, worker):
    finish(worker(method="set"))
    assert sorted(site.requests) == EVERY_PAGE


def test_a_filter_that_workers_cannot_share_is_refused(site, worker):
    done = finish(worker(DUPEFILTER_CLASS="crawlviz.scrapy.SqliteDupeFilter"))
    assert "Workers can't share SqliteDupeFilter" in done.log
    assert site.requests == []
