import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from crawlviz import InputError
from crawlviz.live.filters.scrapy import JobFilter
from crawlviz.sizing.plan import make_plan
from crawlviz.sizing.snippets import snippets
from tests.live.redis_server import PASSWORD, running_redis
from tests.support import FIXTURES, ROOT

PAGES = 12
EVERY_PAGE = list(range(PAGES))
VERSION_1 = (FIXTURES / "stored" / "scrapy-job-v1.bloom").read_bytes()
SPIDER = """
import json, scrapy

class Site(scrapy.Spider):
    name = "site"

    async def start(self):
        yield scrapy.Request(self.home)

    def parse(self, response):
        yield from response.follow_all(css="a")

    def closed(self, reason):
        stats = self.crawler.stats.get_stats() | {"reason": reason}
        print(json.dumps(stats, default=str))
"""
# Nothing listens, and nothing goes through a proxy.
ISOLATION = "TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = HTTPPROXY_ENABLED = False"


def scrapy_snippet(urls, error_rate):
    return next(snippet for snippet in snippets(make_plan(urls, error_rate)) if snippet.title == "Scrapy")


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
    """Runs Scrapy with the very lines that the sizing page gives."""

    def crawl(start=0, **settings):
        lines = [scrapy_snippet(1000, 1e-9).code, ISOLATION, *(f"{k} = {v!r}" for k, v in settings.items())]
        (tmp_path / "pasted.py").write_text("\n".join(lines))
        (tmp_path / "spider.py").write_text(SPIDER)
        env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), env.get("PYTHONPATH")]))
        env["SCRAPY_SETTINGS_MODULE"] = "pasted"
        command = [
            sys.executable,
            "-B",
            "-m",
            "scrapy",
            "runspider",
            "spider.py",
            f"-ahome={site.url}/{start}",
        ]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300)
        return SimpleNamespace(log=done.stderr, stats=json.loads(done.stdout or "{}"))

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


def test_a_job_file_of_version_1_opens(tmp_path):
    (path := tmp_path / "crawlviz.bloom").write_bytes(VERSION_1)
    job = JobFilter(128, 3, path)
    assert job.stored == 2
    assert [job.check(url) for url in ("/a", "/b", "/c")] == [True, True, False]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (VERSION_1.replace(b'"version": 1', b'"version": 2'), "has version 2"),
        (VERSION_1.replace(b'"hashes": 3', b'"hashes": 4'), "hashes=4, not 3"),
        (VERSION_1[:-1], "is damaged"),
        (VERSION_1[:-1] + b"\xff", "is damaged"),
        (VERSION_1 + b"\0", "is damaged"),
        (b"", "not a crawlviz Bloom filter"),
        (b"7\n", "not a crawlviz Bloom filter"),
    ],
)
def test_another_or_a_damaged_job_file_is_refused_and_left_alone(tmp_path, data, cause):
    (path := tmp_path / "crawlviz.bloom").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        JobFilter(128, 3, path)
    assert path.read_bytes() == data


def test_the_note_gives_the_caveat_and_the_limits():
    assert "not the same ones as the dashboard" in scrapy_snippet(10**8, 0.01).note
    assert "set CRAWLVIZ_REDIS_URL" in scrapy_snippet(10**8, 0.01).note
    assert "too large to share in Redis" in scrapy_snippet(10**9, 0.01).note
    huge = scrapy_snippet(10**10, 0.01)
    assert "BITS = 31_950_194_592\n" in huge.code
    assert "among 3 crawls" in huge.note
