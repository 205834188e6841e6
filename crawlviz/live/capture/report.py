"""The graph that a capture has made so far, and what went wrong on the way."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from crawlviz.graph.model import LinkGraph
from crawlviz.live.capture.log import CaptureLog, Visit
from crawlviz.live.store import errors_explained
from crawlviz.messages import say


@dataclass(frozen=True)
class Report:
    graph: LinkGraph
    requested: int
    failures: dict[str, str]  # Why, for each URL.
    off_site: int  # Links, with repeats.
    disallowed: int
    needs_javascript: bool

    @property
    def unfetched(self) -> int:
        return len(self.graph.pages) - self.requested

    def summary(self) -> list[str]:
        size = {"pages": len(self.graph.pages), "links": self.graph.link_count, "failed": len(self.failures)}
        lines = [
            say("capture.totals", requested=self.requested, unfetched=self.unfetched, **size),
            say("capture.left_out", off_site=self.off_site, disallowed=self.disallowed),
        ]
        if self.needs_javascript:
            return [*lines, say("capture.needs_javascript")]
        return (
            lines if size["links"] or self.off_site or self.disallowed else [*lines, say("capture.no_links")]
        )


def read_report(store: Path) -> Report | None:
    """None until the start page has been reached."""
    with errors_explained(store), closing(CaptureLog(store)) as log:
        pages, visits = log.contents()
    if not visits:
        return None
    start = next(iter(pages))
    failures = {visit.url: visit.failure for visit in visits}
    failures |= dict.fromkeys(_in_redirect_loops(visits), say("capture.redirect_loop"))
    ends = [visit for visit in visits if not visit.redirect]
    lone_page = len(visits) == len(pages) and len(ends) == 1
    return Report(
        LinkGraph(pages, (start,), title=start.partition("://")[2].rstrip("/")),
        requested=len(visits),
        failures={url: failure for url, failure in failures.items() if failure},
        off_site=sum(visit.off_site for visit in visits),
        disallowed=sum(visit.disallowed for visit in visits),
        needs_javascript=lone_page and bool(ends[0].has_scripts) and not ends[0].disallowed,
    )


def _in_redirect_loops(visits: list[Visit]) -> set[str]:
    """The URLs whose redirects never end. Dedup has already kept the crawl from going round."""
    redirects = {visit.url: visit.redirect for visit in visits if visit.redirect}
    looping = set()
    for first in redirects:
        url, passed = first, set()
        while url in redirects and url not in passed:
            passed.add(url)
            url = redirects[url]
        if url in passed:
            looping.add(first)
    return looping
