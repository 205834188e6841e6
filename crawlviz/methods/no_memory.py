"""No dedup at all: every URL is new, so any cycle traps the crawl."""

from crawlviz.methods.method import Method


class NoMemory(Method):
    def check(self, url: str) -> bool:
        return False

    def bytes_used(self) -> int:
        return 0

    def payload_bytes(self) -> float:
        return 0
