"""Polite HTTP requests, one at a time, each bounded in size and in total time."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from http.client import responses
from importlib import metadata
from string import printable
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import aiohttp
import yarl

from crawlviz.errors import InputError
from crawlviz.live.capture.limits import Limits
from crawlviz.live.capture.urls import host_of, is_loopback, resolve
from crawlviz.messages import format_bytes

PRODUCT = "crawlviz"
_REDIRECTS = (301, 302, 303, 307, 308)
_TRY_LATER = (429, 503)
_BACK_OFF_SECONDS = (1, 2, 4, 0)  # After each try, unless the site says how long.
_LONGEST_WAIT_SECONDS = 300
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_GZIP_MARK = b"\x1f\x8b"
_ROBOTS_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB.


@dataclass(frozen=True)
class Response:
    status: int = 0  # 0 if no whole, readable response came.
    failure: str | None = None
    redirect: str | None = None
    content_type: str = ""
    body: bytes = b""  # Empty unless it is HTML or robots.txt.
    retry_after: float | None = None
    connected: bool = True  # If not, the fault is the site's or the network's, and no one page's.


class Fetcher:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._next_request_at = 0.0
        self._session = aiohttp.ClientSession(
            headers={"User-Agent": _user_agent(), "Accept-Encoding": "gzip"},
            cookie_jar=aiohttp.DummyCookieJar(),  # Cookies would make a page depend on where a run began.
            timeout=aiohttp.ClientTimeout(total=limits.timeout),
            max_field_size=65_536,  # Real security policies outgrow the default.
        )

    async def aclose(self) -> None:
        await self._session.close()

    async def get(self, url: str, is_robots: bool = False) -> Response:
        """Follows no redirect: the caller must check where it leads."""
        for back_off in _BACK_OFF_SECONDS:
            await asyncio.sleep(self._next_request_at - time.monotonic())
            response = await self._get_once(url, is_robots)
            self._next_request_at = time.monotonic() + self._limits.delay
            wait = back_off if response.retry_after is None else response.retry_after
            if response.status not in _TRY_LATER or wait > _LONGEST_WAIT_SECONDS:
                break
            self._next_request_at = max(self._next_request_at, time.monotonic() + wait)
        return response

    async def _get_once(self, url: str, is_robots: bool) -> Response:
        proxy = _proxy_for(url)
        try:
            target = yarl.URL(url, encoded=True)
            async with self._session.get(target, allow_redirects=False, proxy=proxy) as reply:
                return await self._read(url, reply, is_robots)
        except TimeoutError:
            return Response(failure=f"timed out after {self._limits.timeout:g} s")
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError) as error:
            unreached = isinstance(error, aiohttp.ClientConnectorError | aiohttp.ClientHttpProxyError)
            return Response(failure=_explain(error), connected=not unreached)

    async def _read(self, url: str, reply: aiohttp.ClientResponse, is_robots: bool) -> Response:
        status, headers = reply.status, reply.headers
        if status in _REDIRECTS and "Location" in headers:
            target = resolve(quote(headers["Location"], printable, errors="surrogateescape"), url)
            return Response(
                status, None if target else "redirects to something other than a web page", target
            )
        if not 200 <= status < 300:
            failure = f"{status} {responses.get(status, '')}".strip()
            return Response(status, failure, retry_after=seconds_to_wait(headers.get("Retry-After", "")))
        if not is_robots and reply.content_type not in _HTML_TYPES:
            return Response(status)
        limit = _ROBOTS_BYTES if is_robots else self._limits.max_bytes
        body = await _read_past(reply, limit)
        if body.startswith(_GZIP_MARK):  # Read as text, it would have no links and no rules.
            return Response(failure="it is compressed twice, or not labelled as gzip")
        if len(body) > limit:
            if not is_robots:
                return Response(status, f"larger than {format_bytes(limit)}")
            body = body[: body.rfind(b"\n", 0, limit) + 1]  # Half a rule is another rule.
        return Response(status, content_type=headers.get("Content-Type", ""), body=body)


def seconds_to_wait(retry_after: str) -> float | None:
    """Retry-After is a number of seconds or a date.

    >>> [seconds_to_wait(text) for text in ("7", "Sun, 06 Nov 1994 08:49:37 GMT", "soon")]
    [7.0, 0.0, None]
    """
    with suppress(ValueError, OverflowError):
        if retry_after.strip().isdigit():
            return float(retry_after)
        date = parsedate_to_datetime(retry_after)
        return max(0.0, date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time())
    return None


async def _read_past(reply: aiohttp.ClientResponse, limit: int) -> bytes:
    """The decompressed body, or just enough of it to show that it passes the limit."""
    body = bytearray()
    while len(body) <= limit and (chunk := await reply.content.read(65_536)):
        body += chunk
    return bytes(body)


def _proxy_for(url: str) -> str | None:
    """The system's proxy, but never for this machine, which to a proxy would mean its own."""
    scheme, host = url.partition(":")[0], host_of(url)
    proxy = getproxies().get(scheme)
    if not proxy or is_loopback(host) or proxy_bypass(host):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if resolve(proxy) is None:  # The message doesn't quote it, since it may hold a password.
        raise InputError(f"The proxy setting {scheme}_proxy must look like http://host:port.")
    return proxy


def _explain(error: Exception) -> str:
    """In our own words, since the library's may quote the site."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        why = getattr(error.certificate_error, "verify_message", "no reason given")  # OpenSSL's fixed words.
        return f"its certificate is not trusted ({why})"
    for kind, words in (
        (aiohttp.ClientSSLError, "no secure connection could be made"),
        ((aiohttp.ClientProxyConnectionError, aiohttp.ClientHttpProxyError), "the proxy made no connection"),
        (aiohttp.ClientConnectorDNSError, "the host name was not found"),
        (aiohttp.ClientConnectorError, "no connection could be made"),
        (aiohttp.ClientConnectionError, "the connection was lost"),
    ):
        if isinstance(error, kind):
            return words
    return "the response was broken or cut short"


def _user_agent() -> str:
    try:
        return f"{PRODUCT}/{metadata.version(PRODUCT)}"
    except metadata.PackageNotFoundError:  # Run from a checkout.
        return PRODUCT
