"""The parts of a capture that read what a site sends."""

import asyncio
import time
from contextlib import aclosing

import pytest

from crawlviz.errors import InputError
from crawlviz.live.capture.fetcher import Fetcher
from crawlviz.live.capture.html_page import read_html
from crawlviz.live.capture.limits import Limits
from crawlviz.live.capture.robots import parse_rules
from crawlviz.live.capture.urls import start_url
from tests.live.web_site import serve_site

SITE = "http://127.0.0.1"


@pytest.mark.parametrize(
    ("charset", "body", "links"),
    [
        ("", b"", []),
        ("", b'<A HREF=" ../b?x=1&amp;y#z "><area href=""><a name=c>', ["/b?x=1&y", "/a/page"]),
        ("", b"<a href=x></a><base href=/b/><base href=/c/>", ["/b/x"]),
        ("", b'<a href="javascript:go()"><a href="http://["><!-- <a href=x> --><script>"<a href=y>"', []),
        ("", b"<div>" * 5000 + b"<a href=/deep></html><a href=/late>", ["/deep", "/late"]),
        ("gbk", "<a href=/首?q=首>".encode("gbk"), ["/%E9%A6%96?q=%CA%D7"]),
        ("", "<meta charset=koi8-r><a href=/я>".encode("koi8-r"), ["/%D1%8F"]),
        ("", "<a href=/é?é>".encode("utf-16"), ["/%C3%A9?%C3%A9"]),
        ("", "<a href=/é>".encode("cp1252"), ["/%C3%A9"]),
        ("latin1", b"<a href=/?q=&euro;&#x9996;>", ["/?q=%80%26%2339318%3B"]),
        ("hex", "<a href=/é>".encode(), ["/%C3%A9"]),
    ],
    ids=range(11),
)
def test_links(charset, body, links):
    page = read_html(f"{SITE}/a/page", f"text/html; charset={charset}", body)
    assert page.links == [SITE + link for link in links]


@pytest.mark.parametrize(
    ("rules", "path", "allowed"),
    [
        ("\ufeffUser-agent: *|Disallow: /a", "/ab", False),
        ("User-agent: *|Disallow: /a|Allow: /a/b", "/a/b", True),
        ("User-agent: *|Disallow: /a|Allow: /a", "/a", True),
        ("User-agent: *|Disallow: /*.pdf$", "/a.pdf", False),
        ("User-agent: *|Disallow: /*.pdf$", "/a.pdf?b", True),
        ("User-agent: *|Disallow: /é", "/%C3%A9", False),
        ("User-agent: *|Disallow: /|User-agent: CrawlViz/1.0|Disallow:", "/a", True),
        ("User-agent: crawlviz|Disallow: /a|User-agent: crawlviz|Disallow: /b", "/b", False),
        ("User-agent: crawl|Allow: /|User-agent: *|Disallow: /", "/a", False),
        ("User-agent: *|Crawl-delay: 1|User-agent: other|Disallow: /", "/a", False),
        ("User-agent: *|Disallow: /|Allow: /a/index.html", "/a/", False),
        ("User-agent: *|Disallow: /|Allow: /a/index.html", "/a/index.html", True),
    ],
)
def test_robots_rules(rules, path, allowed):
    assert parse_rules(rules.replace("|", "\r\n").encode()).can_fetch(SITE + path, "crawlviz") == allowed


@pytest.mark.parametrize("typed", ["", "ftp://127.0.0.1/", "/a/b", "two words", "http://a:b@127.0.0.1/"])
def test_a_start_that_is_not_a_web_address_is_refused(typed):
    with pytest.raises(InputError, match="http or https URL"):
        start_url(typed)


@pytest.mark.parametrize("opening", [b"X-Slow: ", b"Content-Type: text/html\r\n\r\n"])
def test_a_dripping_response_runs_out_of_time(opening):
    def drip(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n" + opening)
        while True:
            request.wfile.write(b"a")
            time.sleep(0.02)

    async def get(url):
        async with aclosing(Fetcher(Limits(timeout=0.3))) as fetcher:
            return await fetcher.get(url)

    with serve_site({"/": drip}) as site:
        assert asyncio.run(get(f"{site.url}/")).failure == "timed out after 0.3 s"
