"""URLs, resolved as a browser resolves them."""

import re
from urllib.parse import quote

from ada_url import URL

MAX_URL_LENGTH = 2083  # As in Scrapy.
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def resolve(link: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """The http(s) URL that a link leads to, without fragment or password. None if there is no such URL.

    >>> resolve("../b c?q=é#top", "HTTP://Example.com:80/a/", "cp1252"), resolve("mailto:a@example.com")
    ('http://example.com/b%20c?q=%E9', None)
    """
    path, mark, query = link.partition("?")
    try:
        # A browser sends the path in UTF-8, but the query in the page's own encoding.
        query = _NOT_ASCII.sub(lambda run: quote(run[0], "", encoding, "xmlcharrefreplace"), query)
        url = URL(path + mark + query, base)
    except ValueError:
        return None
    if url.protocol not in ("http:", "https:"):
        return None
    url.hash = url.username = url.password = ""
    return url.href


def site_of(url: str) -> str:
    """The scheme, host and port."""
    return URL(url).origin
