"""URLs, resolved as a browser resolves them."""

import ipaddress
import re
from urllib.parse import quote

from ada_url import URL

from crawlviz.errors import InputError
from crawlviz.live.capture.limits import MAX_URL_LENGTH
from crawlviz.messages import say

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


def start_url(typed: str) -> str:
    """The URL that a person means. Without a scheme it is https, or http on this machine.

    >>> start_url(" example.com"), start_url("localhost:8000/docs")
    ('https://example.com/', 'http://localhost:8000/docs')
    """
    text = typed.strip()
    url = resolve(text if "://" in text else f"http://{text}")
    if url is None or text.startswith(("/", ".")):
        raise InputError(say("capture_error.not_a_url", typed=repr(typed)))
    if "@" in text.split("://", 1)[-1].partition("/")[0]:
        raise InputError(say("capture_error.user_name"))
    if len(url) > MAX_URL_LENGTH:
        raise InputError(say("capture_error.long_start", most=MAX_URL_LENGTH))
    if "://" not in text and not is_loopback(host_of(url)):
        return resolve(f"https://{text}") or url
    return url


def site_of(url: str) -> str:
    """The scheme, host and port."""
    return URL(url).origin


def host_of(url: str) -> str:
    return URL(url).hostname


def is_loopback(host: str) -> bool:
    """Whether the name or address can only mean this machine."""
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host.lower().rstrip(".").rpartition(".")[2] == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
