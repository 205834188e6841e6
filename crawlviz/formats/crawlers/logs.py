"""Links from a Scrapy log, and from the lines of `hakrawler -w`."""

import re
from dataclasses import replace

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import Document
from crawlviz.formats.reading import Reading, ReadOptions, reading_of, status_of
from crawlviz.graph.model import NO_RESPONSE, GraphBuilder
from crawlviz.messages import say

# The prefix depends on LOG_FORMAT, so only the messages are matched.
_SCRAPY = re.compile(r"\[scrapy[.\w]*\] [A-Z]+: |Crawled \(\d+\) <[A-Z]+ |Scrapy \d[\d.]+ started")
_URL = r"<[A-Z]+ ([^\s>#]+)[^>]*>"
_REQUEST = re.compile(rf"(?:Crawled \((\d+)\)|Filtered duplicate request:) {_URL}(?: \(referer: (\S+)\))?")
_REDIRECT = re.compile(rf"Redirecting \(([\w ]+)\) to {_URL} from {_URL}")
_FAILURE = re.compile(rf"(?:Error downloading|Gave up retrying) {_URL}")
_HAKRAWLER = re.compile(r"\[(https?://\S+)\] (?:\[\w+\] )?(\S+)")


def is_scrapy_log(document: Document) -> bool:
    return bool(_SCRAPY.search(document.head)) and not document.head.startswith(('{"', "[{"))


def read_scrapy_log(document: Document, options: ReadOptions) -> Reading:
    log, is_open = _ScrapyLog(), False
    for line in document.lines():
        if found := _REQUEST.search(line):
            log.request(*found.groups())
        elif found := _REDIRECT.search(line):
            log.redirect(*found.groups())
        elif found := _FAILURE.search(line):
            log.status.setdefault(found[1], NO_RESPONSE)
        elif "Spider opened" in line or "Spider closed (" in line:
            is_open = "Spider opened" in line
    pages = log.builder.pages
    if not pages:
        raise InputError(say("refused.quiet_log"))
    notes = [say("read_note.log_order" if log.has_repeats else "read_note.log_tree")]
    if is_open:
        notes.append(say("read_note.log_unfinished"))
    if orphans := log.redirects.keys() - {*log.start}.union(*pages.values()):
        notes.append(say("read_note.orphan_redirects", count=len(orphans)))
    reading = reading_of(pages, say("format.scrapy_log"), document, options, notes, log.status)
    graph = reading.graph
    start = () if options.swap else tuple(log.start)
    return replace(reading, graph=replace(graph, start=start or graph.start))


class _ScrapyLog:
    def __init__(self) -> None:
        self.builder = GraphBuilder()
        self.status: dict[str, int] = {}
        self.start: dict[str, None] = {}
        self.redirects: dict[str, str] = {}
        self.has_repeats = False
        self._first_hop: dict[str, str] = {}  # For each redirect's target that is still to be logged.
        self._just_redirected = ""
        self._link_count = 0

    def redirect(self, reason: str, new: str, old: str) -> None:
        if old.endswith("/robots.txt"):
            self._first_hop[new] = old
            return
        if self.redirects.get(old) != new:
            self.builder.add_link(old, new)
        self.redirects[old], self._just_redirected = new, new
        self.status[old] = status_of(reason) or 200  # Or it is a meta refresh.
        self._first_hop[new] = self._first_hop.pop(old, old)

    def request(self, status: str | None, url: str, referer: str | None) -> None:
        # A redirect's target is logged under the referer of its first hop: at once if filtered, else later.
        linked = self._first_hop.pop(url, url) if status or url == self._just_redirected else url
        self._just_redirected = ""
        if referer is None or (referer == "None" and linked.endswith("/robots.txt")):
            return
        self.has_repeats |= not status
        if code := status_of(status):
            self.status[url] = code
        if referer == "None":
            self.start[self.builder.add_page(linked)] = None
        elif self.redirects.get(referer) != url:  # Newer versions name the redirect itself.
            self.builder.add_link(referer, linked)
            self._link_count += 1
            limits.check_link_count(self._link_count)


def is_hakrawler(document: Document) -> bool:
    return bool(_HAKRAWLER.match(document.head))


def read_hakrawler(document: Document, options: ReadOptions) -> Reading:
    builder = GraphBuilder()
    for found in filter(None, map(_HAKRAWLER.match, document.lines())):
        builder.add_link(*found.groups())
    return reading_of(builder.pages, say("format.hakrawler"), document, options)
