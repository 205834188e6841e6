"""How much a capture may ask of a site, and of this machine."""

from dataclasses import dataclass

from crawlviz.errors import InputError
from crawlviz.messages import say

MAX_REDIRECTS = 20  # In a row, as in browsers.
LONGEST_WAIT = 300  # Seconds. If a site asks for more, the capture stops.
_MAX_SECONDS = 3600
_MAX_CONCURRENCY = 64


@dataclass(frozen=True)
class Limits:
    max_pages: int = 200  # URLs requested, counted across resumes.
    delay: float = 0.5  # Seconds between requests.
    timeout: float = 15  # Seconds for a whole response, from connecting to the last byte.
    max_bytes: int = 5_000_000  # Of one page, after decompression.
    concurrency: int = 1  # Requests in flight.
    max_depth: int | None = None  # Links from the start page. Redirects don't count.

    def __post_init__(self) -> None:
        for message, value, least, most in (
            ("capture_error.max_pages", self.max_pages, 1, 10**9),
            ("capture_error.delay", self.delay, 0, _MAX_SECONDS),
            ("capture_error.timeout", self.timeout, 0.001, _MAX_SECONDS),
            ("capture_error.concurrency", self.concurrency, 1, _MAX_CONCURRENCY),
            ("capture_error.max_depth", self.max_depth or 0, 0, 10**9),
        ):
            if not least <= value <= most:
                raise InputError(say(message, least=least, most=most, value=f"{value:,}"))
