"""What robots.txt allows, as RFC 9309 defines it."""

import re

from protego import Protego

from crawlviz.errors import InputError
from crawlviz.live.capture.fetcher import PRODUCT, Fetcher
from crawlviz.live.capture.limits import MAX_REDIRECTS
from crawlviz.live.capture.urls import site_of

_RECORD = re.compile(r"\s*(user-agent|allow|disallow)\s*:([^#]*)", re.IGNORECASE)
_PRODUCT_TOKEN = re.compile(rf"\*(?!\S)|{PRODUCT}(?![\w-])", re.IGNORECASE)


class Robots:
    """Reads a site's rules when they are first needed."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._rules: dict[str, Protego] = {}

    async def allows(self, url: str) -> bool:
        site = site_of(url)
        if site not in self._rules:
            self._rules[site] = parse_rules(await self._fetch(site))
        return self._rules[site].can_fetch(url, PRODUCT)

    async def _fetch(self, site: str) -> bytes:
        url = f"{site}/robots.txt"
        for _ in range(MAX_REDIRECTS + 1):
            response = await self._fetcher.get(url, is_robots=True)
            if response.status == 0:
                raise InputError(f"Can't read {url} for the site's rules: {response.failure}.")
            if response.status >= 500 or response.status == 429:
                raise InputError(
                    f"{site}/robots.txt answers {response.failure}, which forbids crawling for now. Try again later."
                )
            if response.redirect is None:
                return response.body  # Empty after a 4xx: a site without rules allows everything.
            url = response.redirect  # Even to another site, says the RFC.
        return b""


def parse_rules(body: bytes) -> Protego:
    """Protego guesses at what an author meant, so it is given only lines that leave no room for that."""
    lines = []
    for line in body.splitlines():
        if record := _RECORD.match(line.decode("utf-8-sig", "replace")):  # It ends a group at other lines.
            field, value = record[1].lower(), record[2].strip()
            if field == "user-agent":  # It takes "crawl" to mean us, and "crawlviz/1.0" not to.
                token = _PRODUCT_TOKEN.match(value)
                value = token[0] if token else "another"
            elif field == "allow" and value.endswith("/index.html"):  # It would allow the folder too.
                value += "*"
            lines.append(f"{field}: {value}")
    return Protego.parse("\n".join(lines))
