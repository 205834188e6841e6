"""The URLs of a measurement. They come in chunks, so that no number of them fills the memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from crawlviz.errors import require_whole

MAX_URLS = 10**12
GENERATED_LENGTH = 51
_SITE = "https://example.com/page/"
_TAIL_DIGITS = 4


@dataclass(frozen=True)
class UrlStream:
    chunks: Callable[[], Iterator[list[str]]]  # Starts from the top at each call.
    checks: int  # Repeats included.
    distinct: int
    url_length: float  # The mean over the distinct URLs, in bytes of UTF-8.


def generated_urls(count: int, length: int = GENERATED_LENGTH) -> UrlStream:
    """`count` numbered URLs of one length, which grows only if the numbers wouldn't fit.

    >>> next(generated_urls(2, length=30).chunks())
    ['https://example.com/page/00000', 'https://example.com/page/00001']
    """
    require_whole("urls", count, 1, MAX_URLS)
    digits = max(len(str(count - 1)), _TAIL_DIGITS + 1)
    length = max(length, digits)
    site = _SITE[: length - digits]

    def chunks() -> Iterator[list[str]]:
        # Joining a head to ready-made tails is several times faster than formatting every number.
        tails = [f"{number:0{_TAIL_DIGITS}}" for number in range(10**_TAIL_DIGITS)]
        for number, done in enumerate(range(0, count, len(tails))):
            head = site + str(number).zfill(length - len(site) - _TAIL_DIGITS)
            yield [head + tail for tail in tails[: count - done]]

    return UrlStream(chunks, count, count, length)
