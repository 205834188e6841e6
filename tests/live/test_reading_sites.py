"""The parts of a capture that read what a site sends."""

import asyncio
import time
from contextlib import aclosing

import pytest

from crawlviz.errors import InputError
from crawlviz.live.capture.fetcher import Fetcher
from crawlviz.live.capture.limits import Limits
from crawlviz.live.capture.robots import Rules
from crawlviz.live.capture.urls import start_url
from crawlviz.web.html_page import read_html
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
        ("", b"<template><base href=/b/><template></template><a href=no></template><a href=x>", ["/a/x"]),
        ("", b"<TEMPLATE><table><tr><td><a href=no></TEMPLATE ><a href=/x>", ["/x"]),
        ("", b"<div><template></div><iframe src=no></iframe></template></template><a href=/x>", ["/x"]),
        ("", b"<template shadowrootmode=open><base href=/b/><a href=x></template>", ["/a/x"]),
        ("", b"<textarea><a href=no></textarea><title><a href=no></title><a href=/x>", ["/x"]),
        ("", b"<a href=/?a&copy=1&num;>", ["/?a&copy=1"]),
        ("gb2312", "<a href=/镕>".encode("gbk"), ["/%E9%95%95"]),
        ("", b"<!-- <meta charset=koi8-r> --><a href=/\xc3\xa9>", ["/%C3%A9"]),
        ("", b"<frameset><frame src=/menu><frame src=''><frame src=/main></frameset>", ["/menu", "/main"]),
        ("", b"<iframe src=/x><a href=no></iframe><iframe src=no srcdoc=hi></iframe>", ["/x"]),
        (
            "",
            b"<meta http-equiv=Refresh content=\"0; URL = '/x'y\"><meta http-equiv=refresh content=30>",
            ["/x"],
        ),
        ("", b"<meta http-equiv=refresh content=1.5,next><meta name=refresh content=0;no>", ["/a/next"]),
    ],
    ids=lambda _: "",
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
        ("User-agent: *|Disallow: /%D6%D0%CE%C4", "/%D0%C2%CE%C5", True),
        ("User-agent: *|Disallow: /%D6%D0%CE%C4", "/%d6%d0%ce%c4/a", False),
        ("User-agent: *|Disallow: /\udcd6\udcd0", "/%D6%D0", False),
        ("User-agent: *|Disallow: /\udcd6\udcd0", "/%D0%C2", True),
        ("User-agent: *|Disallow: /%E4%B8", "/%E4%B8%AD", False),
        ("User-agent: *|Disallow: /à", "/%C3%A9", True),
    ],
)
def test_robots_rules(rules, path, allowed):
    assert Rules(rules.replace("|", "\r\n").encode(errors="surrogateescape")).allow(SITE + path) == allowed


@pytest.mark.parametrize(
    ("rules", "seconds"),
    [
        ("User-agent: *|Crawl-delay: 1.5", 1.5),
        ("User-agent: *|Crawl-delay: 9|User-agent: crawlviz|Crawl-delay: 2", 2),
        ("User-agent: *|Crawl-delay: 1|User-agent: other|Crawl-delay: 9", 1),
        ("User-agent: *|Crawl-delay: nan", 0),
    ],
)
def test_crawl_delay(rules, seconds):
    assert Rules(rules.replace("|", "\n").encode()).crawl_delay == seconds


@pytest.mark.parametrize(
    ("body", "same"),
    [
        (b"<ul><li>tea<li><a href='?session=7'>caf&eacute;</a>, tea", True),
        (b"tea<script>a</script> <style>b</style>tea<template>c</template><!-- d --> caf\xc3\xa9", True),
        (b"caf&eacute; tea", False),
        (b"caf&eacute; tea milk", False),
    ],
)
def test_the_fingerprint_is_of_the_visible_words_in_any_order(body, same):
    stored_by_an_earlier_capture = "ca34874607f3846a"  # Of "café tea tea".
    assert (read_html(SITE, "text/html", body).content == stored_by_an_earlier_capture) == same


def test_a_long_base_costs_only_the_links_that_depend_on_it():
    body = f"<base href=/{'b' * 50_000}/><a href=/kept>" + "".join(f"<a href={n}>" for n in range(500))
    page = read_html(SITE, "text/html", body.encode())
    assert (page.links, page.too_long) == ([f"{SITE}/kept"], 500)


@pytest.mark.parametrize(("size", "kept"), [(70_000, 500), (400_000, 2000), (2_000_000, 5000)])
def test_the_links_of_one_page_are_bounded_together_by_its_size(size, kept):
    body = f"<base href=/{'b' * 1981}/>{'<a href=x>' * 6000}".ljust(size)
    page = read_html(SITE, "text/html", body.encode())
    assert (len(page.links[0]), len(page.links), page.too_long) == (2000, kept, 6000 - kept)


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
