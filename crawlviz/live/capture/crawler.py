"""Crawl a real site into a store. Run again on the same store, it goes on where it stopped."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, closing
from pathlib import Path

from crawlviz.errors import InputError
from crawlviz.live.capture.fetcher import Fetcher, Response
from crawlviz.live.capture.html_page import read_html
from crawlviz.live.capture.limits import MAX_REDIRECTS, Limits
from crawlviz.live.capture.log import CaptureLog, Visit
from crawlviz.live.capture.report import Report, read_report
from crawlviz.live.capture.robots import Robots
from crawlviz.live.capture.urls import site_of, start_url
from crawlviz.live.store import errors_explained
from crawlviz.live.url_manager import UrlManager
from crawlviz.messages import say

_TICK_SECONDS = 0.2


def capture(
    url: str, store: Path, limits: Limits, progress: Callable[[float, str], object] = lambda *_: None
) -> Report:
    """`progress` is called several times a second, even during a slow request. To stop, let it raise."""
    asyncio.run(_capture(start_url(url), store, limits, progress))
    report = read_report(store)
    assert report is not None
    return report


async def _capture(typed: str, store: Path, limits: Limits, progress: Callable[[float, str], object]) -> None:
    with errors_explained(store), closing(CaptureLog(store)) as log, UrlManager(store) as urls:
        async with aclosing(Fetcher(limits)) as fetcher:
            crawler = _Crawler(urls, log, fetcher, limits.max_pages)
            crawling = asyncio.create_task(crawler.crawl(typed))
            try:
                while not crawling.done():
                    progress(*crawler.progress())
                    await asyncio.wait([crawling], timeout=_TICK_SECONDS)
            finally:
                crawling.cancel()
            crawling.result()


class _Crawler:
    def __init__(self, urls: UrlManager, log: CaptureLog, fetcher: Fetcher, max_pages: int) -> None:
        self._urls, self._log, self._fetcher, self._max_pages = urls, log, fetcher, max_pages
        self._robots = Robots(fetcher)
        self._fetched_early: dict[str, Response] = {}

    async def crawl(self, typed: str) -> None:
        if self._log.start_for(typed) is None:
            self._log.begin(typed, await self._find_start(typed))
        while (pending := self._log.first_pending()) and pending <= self._max_pages:
            url = self._urls.take()
            if url is None or self._log.number_of(url) > self._max_pages:
                await asyncio.sleep(_TICK_SECONDS)  # Another process has the last pages.
                continue
            visit, links = await self._visit(url)
            self._log.record(visit)
            self._urls.mark_done(url, links)

    def progress(self) -> tuple[float, str]:
        pending = self._log.first_pending()
        if pending is None:
            return 0, say("capture.starting")
        total = min(self._log.urls_found(), self._max_pages)
        number = min(pending, total)
        return (number - 1) / total, say("capture.progress", number=number, total=total)

    async def _find_start(self, url: str) -> str:
        """Follow the start's redirects. The site is where they end, and the graph starts where they enter it."""
        hops = self._fetched_early
        while url not in hops and len(hops) <= MAX_REDIRECTS:
            if not await self._robots.allows(url):
                raise InputError(f"The site's robots.txt disallows the start page {url}")
            response = hops[url] = await self._fetcher.get(url)
            if response.failure:
                raise InputError(f"Can't fetch the start page {url}: {response.failure}.")
            if response.redirect is None:
                return _first_on_last_site(list(hops))
            url = response.redirect
        raise InputError(f"Can't fetch the start page {next(iter(hops))}: its redirects never end.")

    async def _visit(self, url: str) -> tuple[Visit, list[str]]:
        if not await self._robots.allows(url):
            return Visit(url, "disallowed by robots.txt since it was found"), []
        response = self._fetched_early.pop(url, None) or await self._fetcher.get(url)
        if not response.connected:  # Going on would mark every waiting page as failed, for good.
            raise InputError(
                f"Can't reach {site_of(url)} any more: {response.failure}. "
                "The progress is kept, so run the capture again when the site is back."
            )
        if response.redirect and self._log.redirects_before(url) >= MAX_REDIRECTS:
            return Visit(url, f"more than {MAX_REDIRECTS} redirects in a row"), []
        page = read_html(url, response.content_type, response.body)
        # A redirect is a link like any other, so each hop meets the same checks.
        found = [response.redirect] if response.redirect else page.links
        inside = f"{site_of(url)}/"
        on_site = [link for link in found if link.startswith(inside)]
        links = [link for link in on_site if await self._robots.allows(link)]
        left_out = len(found) - len(on_site), len(on_site) - len(links)
        return Visit(url, response.failure, response.redirect, *left_out, page.has_scripts), links


def _first_on_last_site(hops: list[str]) -> str:
    """The hop from which the rest stay on one site."""
    while len(set(map(site_of, hops))) > 1:
        hops = hops[1:]
    return hops[0]
