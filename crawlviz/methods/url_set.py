"""URLs in a Python set: what most crawlers start with."""

import sys
from collections.abc import Iterable

from crawlviz.methods.method import StoresUrls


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

    def check_all(self, urls: Iterable[str]) -> list[bool]:
        """The answers of `check` for each URL in turn. Faster when the URLs are all new."""
        urls = list(urls)
        if len(set(urls)) < len(urls) or not self._urls.isdisjoint(urls):
            return super().check_all(urls)
        self.work += len(urls)
        self._urls.update(urls)  # From a list, the set grows by the same steps as with `add`.
        self._count_all_stored(urls)
        return [False] * len(urls)

    def bytes_used(self) -> int:
        return sys.getsizeof(self._urls) + self._string_bytes
