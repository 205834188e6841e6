import gzip
import json
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from crawlviz.cli import main
from crawlviz.errors import InputError
from crawlviz.live.capture.crawler import capture
from crawlviz.live.capture.limits import Limits
from crawlviz.live.capture.report import read_report
from crawlviz.live.url_manager import UrlManager
from tests.live.web_site import Stall, in_turn, page, redirect, reply, serve_site
from tests.support import FIXTURES, ROOT

CALENDAR = {f"/day/{n}": page(n + 1, "/") for n in range(1000)}  # Endless, as far as any test goes.


@pytest.fixture
def site():
    with serve_site() as site:
        yield site


@pytest.fixture
def elsewhere():
    with serve_site() as site:
        yield site


@pytest.fixture
def run(site, tmp_path):
    def run(url=site.url, **limits):
        return capture(url, tmp_path / "store", Limits(**{"delay": 0, "timeout": 120, **limits}))

    return run


def local(site, value):
    return json.loads(json.dumps(value).replace(site.url, ""))


def command(site, folder, name="site"):
    return [
        "capture",
        site.url,
        "--store",
        f"{folder / name}.db",
        "--delay",
        "0",
        "-o",
        f"{folder / name}.json",
    ]


def test_a_site_with_cycles_redirects_errors_rules_and_a_calendar(site, elsewhere, run):
    site.routes = CALENDAR | {
        "/robots.txt": reply(body=b"User-agent: *\nDisallow: /private"),
        "/": page("a", "a#top", "/private", elsewhere.url, "mailto:a@b.c", "old", "gone", "ping", "day/0"),
        "/a": page("/", "a", "out", "hide", "notes.txt"),
        "/old": redirect("/a"),
        "/ping": redirect("/pong"),
        "/pong": redirect("/ping"),
        "/out": redirect(elsewhere.url),
        "/hide": redirect("/private/b"),
        "/notes.txt": reply(body=b'<a href="/never">', Content_Type="text/plain"),
    }
    report = run(max_pages=12)
    assert list(local(site, report.graph.pages).items()) == [
        ("/", ["/a", "/a", "/old", "/gone", "/ping", "/day/0"]),
        ("/a", ["/", "/a", "/out", "/hide", "/notes.txt"]),
        ("/old", ["/a"]),
        ("/gone", []),
        ("/ping", ["/pong"]),
        ("/day/0", ["/day/1", "/"]),
        ("/out", []),
        ("/hide", []),
        ("/notes.txt", []),
        ("/pong", ["/ping"]),
        ("/day/1", ["/day/2", "/"]),
        ("/day/2", ["/day/3", "/"]),
        ("/day/3", []),
    ]
    failures = {"/gone": "404 Not Found", "/ping": "redirect loop", "/pong": "redirect loop"}
    assert local(site, report.failures) == failures
    assert (report.off_site, report.disallowed, report.unfetched, report.needs_javascript) == (2, 2, 1, False)
    assert site.requests == ["/robots.txt", *local(site, list(report.graph.pages))[:12]]
    assert elsewhere.requests == []
    assert [agent.partition("/")[0] for agent in site.agents] == ["crawlviz"]


def test_the_page_limit_counts_across_resumes(site, run):
    site.routes = CALENDAR | {"/": page("day/0")}
    assert [run(max_pages=limit).requested for limit in (2, 2, 3)] == [2, 2, 3]
    assert site.requests == ["/robots.txt", "/", "/day/0", "/robots.txt", "/day/1"]


def test_the_site_is_where_the_start_redirects_end(site, elsewhere, run):
    elsewhere.routes = {"/": redirect(site.url)}
    site.routes = {"/": redirect("/home"), "/home": page(f"{elsewhere.url}/back", "/")}
    report = run(elsewhere.url)
    assert local(site, report.graph.pages) == {"/": ["/home"], "/home": ["/"]}
    assert run(elsewhere.url) == report
    assert (elsewhere.requests, site.requests) == (["/robots.txt", "/"], ["/robots.txt", "/", "/home"])


def test_endless_redirects_are_cut_off(site, run):
    site.routes = {f"/{n}": redirect(f"/{n + 1}") for n in range(99)} | {"/": page("0")}
    assert local(site, run().failures) == {"/20": "more than 20 redirects in a row"}


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({}, "404 Not Found"),
        ({"/": redirect("/")}, "redirects never end"),
        ({"/robots.txt": reply(500)}, "500 Internal Server Error, which forbids"),
        ({"/robots.txt": lambda request: None}, "robots.txt for the site's rules: the connection was lost"),
        ({"/robots.txt": reply(body=gzip.compress(b"User-agent: *\nDisallow: /"))}, "not labelled as gzip"),
        ({"/robots.txt": redirect("/r"), "/r": reply(body=b"User-agent: *\nDisallow: /")}, "disallows"),
    ],
)
def test_a_start_that_cannot_be_fetched_is_an_error_and_leaves_the_store_free(site, run, routes, cause):
    site.routes = routes
    with pytest.raises(InputError, match=cause):
        run()
    assert ("/" in site.requests) == ("/robots.txt" not in routes)
    site.routes = {"/b": page(), "/robots.txt": reply(403)}
    assert run(f"{site.url}/b").requested == 1


def test_busy_pages_are_retried_after_the_wait_they_ask_for(site, run):
    site.routes = {
        "/": page("busy", "down", "closed"),
        "/busy": in_turn(reply(429, Retry_After=2), page()),
        "/down": reply(503, Retry_After=0),
        "/closed": reply(503, Retry_After=86_400),
    }
    began = time.monotonic()
    assert list(local(site, run().failures)) == ["/down", "/closed"]
    assert time.monotonic() - began > 1.9  # A lower bound, which load can't break.
    assert site.requests[2:] == ["/busy"] * 2 + ["/down"] * 4 + ["/closed"]


def test_size_is_bounded_after_decompression(site, run):
    site.routes = {
        "/": reply(body=gzip.compress(b"<a href=big></a><a href=bad></a>"), Content_Encoding="gzip"),
        "/big": reply(body=gzip.compress(b" " * 6_000_000), Content_Encoding="gzip"),
        "/bad": reply(body=b"<p>", Content_Length=99),
    }
    failures = {"/big": "larger than 5.0 MB", "/bad": "the response was broken or cut short"}
    assert local(site, run().failures) == failures


def test_a_page_that_stays_compressed_fails_rather_than_having_no_links(site, run):
    twice = gzip.compress(gzip.compress(b"<a href=/>"))
    site.routes = {"/": page("twice"), "/twice": reply(body=twice, Content_Encoding="gzip")}
    assert "compressed twice" in run().failures[f"{site.url}/twice"]


def test_a_page_of_scripts_gets_a_hint(site, tmp_path, capsys):
    site.routes = {"/": reply(body=b'<a href="#">menu</a><script src="app.js"></script>')}
    assert main(command(site, tmp_path)) == 0
    assert "JavaScript" in capsys.readouterr().out


def test_a_start_that_is_not_html_gets_a_hint(site, run):
    site.routes = {"/": reply(body=b'<a href="/a">', Content_Type="text/plain")}
    assert "sent as HTML" in run().summary()[-1]


def test_an_outage_stops_the_capture_and_fails_no_page(site, run):
    def go_down(request):
        site.shutdown()
        site.socket.close()
        page("c")(request)

    site.routes = {"/": page("a", "b"), "/a": go_down}
    with pytest.raises(InputError, match="any more: no connection could be made"):
        run()
    assert run(max_pages=2).unfetched == 2
    with serve_site({"/b": page(), "/c": page()}, port=site.server_port) as again:
        assert run().failures == {}
        assert again.requests == ["/robots.txt", "/b", "/c"]


def test_a_store_of_another_site_is_refused(site, elsewhere, run):
    site.routes = {"/": page()}
    run()
    with pytest.raises(InputError, match=f"belongs to a capture of '{site.url}/'"):
        run(elsewhere.url)
    assert elsewhere.requests == []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-o", "site.png"], "Can't write '.png'"),
        (["-o", "missing/site.json"], "no folder"),
        (["--store", "site.json"], "overwrite the store"),
        (["--store", "missing/site.db"], "Can't use"),
        (["--delay", "nan"], "delay"),
        (["--max-pages", "0"], "page limit"),
    ],
)
def test_bad_flags_are_refused_before_any_request(site, tmp_path, monkeypatch, capsys, flags, cause):
    monkeypatch.chdir(tmp_path)
    assert main([*command(site, tmp_path), *flags]) == 2
    assert cause in capsys.readouterr().err
    assert site.requests == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_the_same_graph_after_an_interruption(site, tmp_path, name, status):
    stall = Stall()
    site.routes = {"/": page(*"abc"), "/a": page(*"db"), "/b": in_turn(stall, page(*"eae")), "/c": page("f")}
    with subprocess.Popen(
        [sys.executable, "-m", "crawlviz", *command(site, tmp_path)],
        cwd=ROOT,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    ) as process:
        assert stall.reached.wait(120)
        process.send_signal(getattr(signal, name))
    assert process.returncode == status
    assert main(command(site, tmp_path)) == 0
    assert [path[1:] for path in site.requests if path != "/robots.txt"] == ["", *"abbcdef"]
    assert main(command(site, tmp_path, "whole")) == 0
    assert (tmp_path / "site.json").read_bytes() == (tmp_path / "whole.json").read_bytes()


def test_a_version_1_store_opens(tmp_path):
    store = tmp_path / "store"
    with closing(sqlite3.connect(store)) as db:
        db.executescript((FIXTURES / "stored" / "capture-v1.sql").read_text(encoding="utf-8"))
    home, gone, later = (f"http://127.0.0.1:8000/{path}" for path in ("", "gone", "later"))
    report = read_report(store)
    assert report.graph.pages == {home: [gone, later, gone], gone: [], later: []}
    assert (report.failures, report.off_site, report.unfetched) == ({gone: "404 Not Found"}, 1, 1)
    with UrlManager(store) as urls:
        assert urls.take() == later  # Its worker was killed.
        urls.mark_done(later, [home])
