"""URLs in a Python set: what most crawlers start with."""

import sys

from crawlviz.dedup.method import StoresUrls


class UrlSet(StoresUrls):
    def __init__(self) -> None:
        self._urls: set[str] = set()

    def check(self, url: str) -> bool:
        self.work += 1
        if url in self._urls:
            return True
        self._urls.add(url)
        self._count_stored(url)
        return False

    def bytes_used(self) -> int:
        return sys.getsizeof(self._urls) + self._string_bytes
