"""How much a capture may ask of a site, and of this machine."""

from dataclasses import dataclass

from crawlviz.errors import InputError

MAX_REDIRECTS = 20  # In a row, as in browsers.
MAX_DELAY = 3600


@dataclass(frozen=True)
class Limits:
    max_pages: int = 200  # URLs requested, counted across resumes.
    delay: float = 0.5  # Seconds between one response and the next request.
    timeout: float = 15  # Seconds for a whole response, from connecting to the last byte.
    max_bytes: int = 5_000_000  # Of one page, after decompression.

    def __post_init__(self) -> None:
        if not 1 <= self.max_pages <= 10**9:
            raise InputError(f"The page limit must be from 1 to a billion, not {self.max_pages:,}.")
        if not 0 <= self.delay <= MAX_DELAY:
            raise InputError(f"The delay must be from 0 to {MAX_DELAY:,} seconds, not {self.delay:g}.")
        if not 0 < self.timeout <= MAX_DELAY:
            raise InputError(
                f"The timeout must be above 0 and at most {MAX_DELAY:,} seconds, not {self.timeout:g}."
            )
