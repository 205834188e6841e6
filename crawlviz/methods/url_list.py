"""URLs in a list. Each check scans it, so a crawl takes quadratic time."""

import sys

from crawlviz.methods.method import StoresUrls


class UrlList(StoresUrls):
    def __init__(self) -> None:
        self._urls: list[str] = []

    def check(self, url: str) -> bool:
        try:
            self.work += self._urls.index(url) + 1
        except ValueError:
            self.work += len(self._urls)
            self._urls.append(url)
            self._count_stored(url)
            return False
        return True

    def bytes_used(self) -> int:
        return sys.getsizeof(self._urls) + self._string_bytes
