"""A site that is slow, busy or down. Times are only ever lower bounds, which load can't break."""

import socket
import sqlite3
import threading
import time
from contextlib import ExitStack, closing, suppress
from datetime import datetime

import pytest

from crawlviz.errors import InputError
from crawlviz.graph.model import NO_RESPONSE
from crawlviz.live.capture.report import read_report
from tests.live.web_site import in_turn, local, page, reply, serve_site

LEAVES = {f"/{n}": page() for n in range(12)}
HOME = page(*LEAVES)


def hang_up(request):
    pass


@pytest.mark.parametrize("concurrency", [1, 4])
@pytest.mark.parametrize(
    "trouble",
    [reply(500), reply(502, Retry_After=0), reply(429, Retry_After=0), hang_up],
    ids=["500", "502", "429", "hang up"],
)
def test_an_outage_stops_the_capture_and_fails_no_page(site, run, tmp_path, trouble, concurrency):
    site.routes = dict.fromkeys(LEAVES, trouble) | {"/": in_turn(HOME, trouble)}
    with pytest.raises(InputError, match="progress is kept"):
        run(concurrency=concurrency)
    assert read_report(tmp_path / "store").graph.unrequested == 12
    site.routes = LEAVES | {"/": HOME}
    assert run() == run(store="other")


def test_a_site_that_refuses_connections(site, run):
    def go_down(request):
        site.shutdown()
        site.socket.close()
        page("c")(request)

    site.routes = {"/": page("a", "b"), "/a": go_down}
    with pytest.raises(InputError, match="any more: no connection could be made"):
        run()
    assert run(max_pages=2).graph.unrequested == 2
    with serve_site({"/b": page(), "/c": page()}, port=site.server_port) as again:
        assert run().failures == {}
        assert again.requests == ["/robots.txt", "/b", "/c"]


@pytest.mark.parametrize("backlog_is_full", [True, False])
def test_a_site_that_stops_accepting_connections(site, run, tmp_path, backlog_is_full):
    def stop_accepting(request):
        site.shutdown()
        if backlog_is_full:
            site.socket.listen(0)
            with suppress(OSError):
                for _ in range(3):
                    waiting.enter_context(socket.create_connection(site.server_address, timeout=0.1))
        HOME(request)

    site.routes = {"/": stop_accepting}
    with ExitStack() as waiting, pytest.raises(InputError, match="progress is kept"):
        run(timeout=2)
    assert read_report(tmp_path / "store").graph.unrequested == 12


def test_broken_pages_of_a_working_site_fail_alone(site, run):
    site.routes = {
        "/": page(*"abcd"),
        "/a": reply(500),
        "/b": hang_up,
        "/c": reply(503, Retry_After=0),
        "/d": page(),
    }
    assert list(run().graph.status.values()) == [200, 500, NO_RESPONSE, 503, 200]


def test_a_short_spell_is_waited_out_and_explained(site, run):
    site.routes = {"/": page("a"), "/a": in_turn(reply(502), reply(429, Retry_After=2), page())}
    said, began = [], time.monotonic()
    assert run(progress=lambda _, doing: said.append(doing)).failures == {}
    assert time.monotonic() - began > 2.9
    assert any("s: the site answered 429." in doing for doing in said)


def test_requests_made_at_once_do_not_starve_each_other_of_retries(site, run):
    lock, free_at = threading.Lock(), [0]

    def one_in_half_a_second(request):
        with lock:
            if allowed := time.monotonic() > free_at[0]:
                free_at[0] = time.monotonic() + 0.5
        (page() if allowed else reply(429, Retry_After=1))(request)

    site.routes = {f"/{n}": one_in_half_a_second for n in range(7)} | {"/": page(*range(7))}
    assert run(concurrency=7).failures == {}


@pytest.mark.parametrize("path", ["/robots.txt", "/", "/0"])
@pytest.mark.parametrize("status", [429, 503])
def test_a_long_wait_stops_the_capture_and_says_until_when(site, run, path, status):
    site.routes = LEAVES | {"/": HOME, path: reply(status, Retry_After=3600)}
    for _ in range(2):
        began = time.time()
        with pytest.raises(InputError, match="no requests until") as stop:
            run()
        until = datetime.fromisoformat(str(stop.value).partition("until ")[2].partition(".")[0]).timestamp()
        assert began + 3599 <= until <= time.time() + 3600
    assert (site.requests.count(path), site.requests[-1]) == (2, path)
    site.routes = LEAVES | {"/": HOME}
    assert (run().requested, run().failures) == (13, {})


def test_a_page_that_asks_again_after_its_wait_fails_alone(site, run, tmp_path):
    site.routes = {"/": page("closed", "a"), "/closed": reply(503, Retry_After="9" * 400), "/a": page()}
    with pytest.raises(InputError, match="no requests until"):
        run()
    with closing(sqlite3.connect(tmp_path / "store")) as db, db:
        db.execute("UPDATE waits SET until = 0")
    assert local(site, run().graph.status) == {"/": 200, "/closed": 503, "/a": 200}


def test_a_retry_while_the_site_is_down_keeps_what_is_known(site, run):
    site.routes = {"/": in_turn(page("gone"), reply(500))}
    before = run()
    with pytest.raises(InputError, match="progress is kept"):
        run(retry_failed=True)
    assert run() == before


@pytest.mark.parametrize(("rules", "delay"), [(b"User-agent: *\nCrawl-delay: 0.3", 0), (b"", 0.3)])
def test_delays_hold_at_any_concurrency(site, run, rules, delay):
    site.routes = {"/robots.txt": reply(body=rules), "/": page(*"abcd")}
    began = time.monotonic()
    run(delay=delay, concurrency=4)
    assert time.monotonic() - began > 5 * 0.29


def test_a_crawl_delay_of_a_day_is_refused(site, run):
    site.routes = {"/robots.txt": reply(body=b"User-agent: *\nCrawl-delay: 86400")}
    with pytest.raises(InputError, match="86,400 seconds between requests"):
        run()
