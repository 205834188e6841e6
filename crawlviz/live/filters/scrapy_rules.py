"""URL rules in a Scrapy spider: a request fingerprinter for the keys, and a middleware for the traps."""

import logging
from hashlib import sha1
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.utils.request import fingerprint

from crawlviz.errors import InputError
from crawlviz.rules import Rule, UrlRules

logger = logging.getLogger("crawlviz.scrapy")


class _WithRules:
    def __init__(self, crawler: Crawler) -> None:
        path = crawler.settings["CRAWLVIZ_RULES"]
        if not path:
            raise InputError(
                "Set CRAWLVIZ_RULES to the path of a rules file. `crawlviz duplicates` writes one."
            )
        self._rules = UrlRules.read(path)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class RulesFingerprinter(_WithRules):
    """Scrapy's own fingerprint, of the URL's key. The URL that is fetched doesn't change."""

    def fingerprint(self, request: Request) -> bytes:
        key = self._rules.key(request.url) or request.url
        if key in map(self._rules.key, request.meta.get("redirect_urls", ())):
            # `/docs` redirected to `/docs/`. By its key alone, the target would be dropped as a repeat.
            return sha1(b"redirected" + fingerprint(request), usedforsecurity=False).digest()
        return fingerprint(request if key == request.url else request.replace(url=key))


class TrapFilter(_WithRules):
    """A downloader middleware. Like Scrapy's offsite filter, it drops a request before that is queued."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        assert crawler.stats
        self._stats = crawler.stats
        self._logged: set[Rule] = set()
        crawler.signals.connect(self._request_scheduled, signal=signals.request_scheduled)

    def _request_scheduled(self, request: Request) -> None:
        key, rules = self._rules.explain(request.url)
        if key is None and not request.dont_filter:
            self._stats.inc_value("crawlviz/traps")
            if rules[-1] not in self._logged:
                self._logged.add(rules[-1])
                logger.info("Dropped %s as a trap, by the rule: %s.", request, rules[-1].in_words())
            raise IgnoreRequest
