"""The links of an HTML page."""

from collections.abc import Mapping
from dataclasses import dataclass

from lxml import etree
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

from crawlviz.live.capture.urls import resolve


@dataclass(frozen=True)
class HtmlPage:
    links: list[str]  # In page order, with repeats.
    has_scripts: bool


def read_html(url: str, content_type: str, body: bytes) -> HtmlPage:
    encoding, text = _decode(content_type, body)
    if encoding.startswith(("utf-16", "utf-32")):
        encoding = "utf-8"  # As in browsers: these can't be used in a URL.
    tags = _Tags()
    parser = etree.HTMLParser(target=tags, encoding="utf-8")  # type: ignore[arg-type]
    parser.feed(text.encode(errors="replace") or b" ")
    parser.close()
    base = (tags.bases and resolve(tags.bases[0], url, encoding)) or url
    links = [resolve(href, base, encoding) for href in tags.hrefs]
    return HtmlPage([link for link in links if link], tags.has_scripts)


def _decode(content_type: str, body: bytes) -> tuple[str, str]:
    """By the byte order mark, else the header, else `<meta>`, else a guess."""
    encoding = (
        read_bom(body)[0]
        or http_content_type_encoding(content_type)
        or html_body_declared_encoding(body)
        or _guess_encoding(body)
    )
    try:
        return encoding, body.decode(encoding, "replace").removeprefix("\ufeff")
    except (LookupError, ValueError):  # The page names something that Python knows, but not as a charset.
        return "utf-8", body.decode(errors="replace")


def _guess_encoding(body: bytes) -> str:
    try:
        body.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


class _Tags:
    """Told of each tag by the parser. No tree is built, so no page is nested too deeply."""

    def __init__(self) -> None:
        self.hrefs: list[str] = []
        self.bases: list[str] = []
        self.has_scripts = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in ("a", "area") and "href" in attributes:
            self.hrefs.append(attributes["href"])
        elif tag == "base" and "href" in attributes:
            self.bases.append(attributes["href"])
        elif tag == "script":
            self.has_scripts = True

    def close(self) -> None:
        pass
