"""Scrapy's test for a repeated request, answered by a Bloom filter."""

import json
import logging
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Self

from crawlviz.errors import InputError
from crawlviz.files import save_bytes
from crawlviz.live.filters.header import make_header, require_agreement, whole_field
from crawlviz.methods.bloom import BloomFilter
from crawlviz.methods.formulas import expected_false_positives
from crawlviz.units import parse_count

try:
    from scrapy import Request
    from scrapy.crawler import Crawler
    from scrapy.dupefilters import RFPDupeFilter
    from scrapy.utils.defer import deferred_from_coro
    from scrapy.utils.job import job_dir
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'The Scrapy filter needs the scrapy package. In a clone of crawlviz, run: pip install ".[scrapy]"',
        name=error.name,
    ) from error

if TYPE_CHECKING:
    from crawlviz.live.filters.redis import RedisBloomFilter

logger = logging.getLogger("crawlviz.scrapy")
_LONGEST_HEADER = 4096


class JobFilter:
    """A filter in memory. Given a `path`, it outlasts a pause there: one line of JSON, and then the bits."""

    def __init__(self, bits: int, hashes: int, path: Path | None) -> None:
        self.stored = 0
        self._bloom = BloomFilter(bits, hashes)
        self._header = make_header(bits, hashes, self._bloom.seed)
        self._path = path
        if path and path.exists():
            self._load(path)

    def check(self, url: str) -> bool:
        seen = self._bloom.check(url)
        self.stored += not seen
        return seen

    def close(self) -> None:
        if self._path:
            self._save(self._path)

    def _load(self, path: Path) -> None:
        with path.open("rb") as file:
            try:
                found = dict(json.loads(file.readline(_LONGEST_HEADER)))
            except (ValueError, TypeError, RecursionError):
                found = {}
            require_agreement(found, self._header, str(path))
            self.stored = whole_field(found, "stored", str(path))
            array = self._bloom.array  # Filled in place: there may be no room for a second copy.
            if file.readinto(array) != len(array) or file.read(1) or zlib.crc32(array) != found.get("crc32"):
                raise InputError(f"{path} is damaged: its bits are not those that were saved.")

    def _save(self, path: Path) -> None:
        header = self._header | {"stored": self.stored, "crc32": zlib.crc32(self._bloom.array)}
        save_bytes(path, json.dumps(header).encode() + b"\n", self._bloom.array)


class BloomDupeFilter(RFPDupeFilter):
    """Scrapy's own filter, with a Bloom filter in place of its set of fingerprints."""

    def __init__(self, crawler: Crawler) -> None:
        debug = crawler.settings.getbool("DUPEFILTER_DEBUG")
        super().__init__(debug=debug, fingerprinter=crawler.request_fingerprinter)
        assert crawler.stats
        self._crawler = crawler
        self._stats = crawler.stats
        bits = _count_setting(crawler, "CRAWLVIZ_BLOOM_BITS")
        hashes = _count_setting(crawler, "CRAWLVIZ_BLOOM_HASHES")
        self._capacity = _count_setting(crawler, "CRAWLVIZ_BLOOM_CAPACITY")
        self._filter = _open_filter(crawler, bits, hashes)
        # False positives are never stored, so waiting for the capacity itself could take for ever.
        refused = round(expected_false_positives(self._capacity, bits, hashes))
        self._stored_when_full = min(self._capacity - refused, bits - 1)  # Each one stored takes a bit.
        self._warned = False
        self._failure: Exception | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self) -> None:
        logger.info("The Bloom filter starts with %d requests stored.", self._filter.stored)
        self._report()

    def request_seen(self, request: Request) -> bool:
        if not self._failure:  # Asking again could cost a time-out for every link.
            try:
                seen = self._filter.check(self.fingerprinter.fingerprint(request).hex())
            except (ConnectionError, InputError) as error:
                self._stop_crawl(error)
            else:
                self._report()
                return seen
        self._stats.inc_value("crawlviz/unchecked")
        raise ConnectionError(f"{request} could not be checked, and is not queued. {self._failure}")

    def close(self, reason: str) -> None:
        self._filter.close()

    def _report(self) -> None:
        self._stats.set_value("crawlviz/stored", self._filter.stored)
        if self._filter.stored > self._stored_when_full and not self._warned:
            self._warned = True
            self._stats.set_value("crawlviz/past_capacity", True)
            logger.warning(
                "The Bloom filter is past its capacity of %d requests, and will lose more pages than planned.",
                self._capacity,
            )

    def _stop_crawl(self, error: Exception) -> None:
        """Left alone, Scrapy would log each exception, run out of requests and call that "finished"."""
        self._failure = error
        logger.critical("Stopping the crawl, since the Bloom filter can't answer. %s", error)
        assert self._crawler.engine
        deferred_from_coro(self._crawler.engine.close_spider_async(reason="dupefilter_error"))


def _open_filter(crawler: Crawler, bits: int, hashes: int) -> "JobFilter | RedisBloomFilter":
    url, key = crawler.settings["CRAWLVIZ_REDIS_URL"], crawler.settings["CRAWLVIZ_REDIS_KEY"]
    if url is None and key is None:
        folder = job_dir(crawler.settings)
        return JobFilter(bits, hashes, Path(folder, "crawlviz.bloom") if folder else None)
    if not url or not key:
        raise InputError("To keep the filter in Redis, set both CRAWLVIZ_REDIS_URL and CRAWLVIZ_REDIS_KEY.")
    from crawlviz.live.filters.redis import RedisBloomFilter  # Only now is the redis package needed.

    return RedisBloomFilter(bits, hashes, url=url, key=key)


def _count_setting(crawler: Crawler, name: str) -> int:
    value = crawler.settings[name]
    try:
        if count := parse_count(str(value)):
            return count
    except InputError:
        pass
    raise InputError(f"Set {name} to a whole number above 0, not {value!r}. `crawlviz plan` works it out.")
