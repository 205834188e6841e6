import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from tests.live.redis_server import PASSWORD, running_redis
from tests.live.spiders import finish, lines_for, start_spider

PAGES = 12
EVERY_PAGE = list(range(PAGES))


@pytest.fixture
def site():
    """A ring of pages. Each links to the next, to itself and to page 0."""
    site = SimpleNamespace(fetched=[], before_page={})

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            page = int(self.path[1:])
            site.fetched.append(page)
            site.before_page.get(page, lambda: None)()
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"".join(b'<a href="/%d">x</a>' % to for to in ((page + 1) % PAGES, page, 0)))

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        site.url = f"http://127.0.0.1:{server.server_port}"
        yield site
        server.shutdown()


@pytest.fixture
def crawl(site, tmp_path):
    def crawl(start=0, method="bloom", **settings):
        crawl.process = start_spider(tmp_path, f"{site.url}/{start}", lines_for("Scrapy", method), **settings)
        return finish(crawl.process)

    return crawl


@pytest.fixture
def server(tmp_path):
    with running_redis(tmp_path) as server:
        server.settings = {"CRAWLVIZ_REDIS_URL": server.url, "CRAWLVIZ_REDIS_KEY": "seen"}
        yield server


def test_the_pasted_settings_end_a_crawl_of_a_cyclic_site(site, crawl):
    done = crawl()
    assert site.fetched == EVERY_PAGE
    assert [done.stats[key] for key in ("reason", "crawlviz/stored", "dupefilter/filtered")] == [
        "finished",
        12,
        25,
    ]
    assert "crawlviz/past_capacity" not in done.stats


def test_a_filter_too_small_loses_pages_and_warns(site, crawl):
    done = crawl(CRAWLVIZ_BLOOM_BITS=1, CRAWLVIZ_BLOOM_HASHES=1, CRAWLVIZ_BLOOM_CAPACITY=5)
    assert (site.fetched, done.stats["crawlviz/stored"], done.stats["crawlviz/past_capacity"]) == (
        [0],
        1,
        True,
    )


def test_a_paused_job_goes_on_with_its_bits_and_its_count(site, crawl):
    job = {"JOBDIR": "job", "CRAWLVIZ_BLOOM_CAPACITY": 10}
    paused = crawl(CLOSESPIDER_PAGECOUNT=4, **job)
    assert len(site.fetched) < 10
    assert "past its capacity" not in paused.log
    done = crawl(**job)
    assert site.fetched == EVERY_PAGE
    assert (done.stats["crawlviz/stored"], done.stats["crawlviz/past_capacity"]) == (12, True)
    assert done.log.count("WARNING: The Bloom filter is past its capacity of 10 requests") == 1


def test_workers_share_the_bits_and_the_count_in_redis(site, crawl, server):
    crawl(start=6, DEPTH_LIMIT=1, **server.settings)
    assert sorted(site.fetched) == [0, 6, 7]
    done = crawl(start=1, CRAWLVIZ_BLOOM_CAPACITY=7, **server.settings)
    assert site.fetched[3:] == [1, 2, 3, 4, 5]
    assert (done.stats["crawlviz/stored"], done.stats["crawlviz/past_capacity"]) == (8, True)
    assert PASSWORD not in done.log


def test_redis_going_down_stops_the_crawl_and_names_what_was_not_queued(site, crawl, server):
    site.before_page[3] = server.stop
    done = crawl(**server.settings)
    assert site.fetched == [0, 1, 2, 3]
    assert (done.stats["reason"], done.stats["crawlviz/unchecked"]) == ("dupefilter_error", 3)
    assert done.log.count("CRITICAL: Stopping the crawl") == 1
    assert f"<GET {site.url}/4> could not be checked, and is not queued" in done.log
    assert PASSWORD not in done.log


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"CRAWLVIZ_BLOOM_BITS": None}, "Set CRAWLVIZ_BLOOM_BITS to a whole number"),
        ({"CRAWLVIZ_REDIS_KEY": "seen"}, "set both CRAWLVIZ_REDIS_URL and CRAWLVIZ_REDIS_KEY"),
        (
            {"CRAWLVIZ_REDIS_KEY": "seen", "CRAWLVIZ_REDIS_URL": f"redis://127.0.0.1:{PASSWORD}"},
            "must look like",
        ),
    ],
)
def test_a_bad_setting_is_named_before_anything_is_fetched(site, crawl, settings, cause):
    done = crawl(**settings)
    assert cause in done.log
    assert PASSWORD not in done.log
    assert site.fetched == []


@pytest.mark.parametrize("method", ["bloom", "sqlite"])
def test_a_killed_job_remembers_every_request_and_warns_of_the_queue(site, crawl, method):
    site.before_page[5] = lambda: crawl.process.kill()
    assert crawl(method=method, JOBDIR="job").stats == {}
    done = crawl(start=6, method=method, JOBDIR="job")
    assert site.fetched == EVERY_PAGE
    assert done.stats["crawlviz/stored"] == PAGES
    assert "This job was killed" in done.log


def test_a_paused_job_in_sqlite_goes_on(site, crawl):
    crawl(method="sqlite", CLOSESPIDER_PAGECOUNT=4)
    assert len(site.fetched) < PAGES
    assert "killed" not in crawl(method="sqlite").log
    assert site.fetched == EVERY_PAGE


@pytest.mark.parametrize(("method", "settings"), [("set", {}), ("sqlite", {"JOBDIR": None})])
def test_the_lines_for_an_exact_method_run(site, crawl, method, settings):
    assert crawl(method=method, **settings).stats["dupefilter/filtered"] == 25
    assert site.fetched == EVERY_PAGE
