"""The graph that a capture has made so far, and what went wrong on the way."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from crawlviz.graph.model import LinkGraph
from crawlviz.live.capture_log import CaptureLog, Visit
from crawlviz.live.store import errors_explained
from crawlviz.units import plural

JAVASCRIPT_HINT = (
    "The start page has scripts but no links to the rest of its site. "
    "Its links may come from JavaScript, which a capture doesn't run."
)
NO_LINKS_HINT = "The start page has no links. A capture reads only pages that are sent as HTML."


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

    @property
    def hints(self) -> list[str]:
        if self.needs_javascript:
            return [JAVASCRIPT_HINT]
        return [] if self.graph.link_count or self.off_site or self.disallowed else [NO_LINKS_HINT]

    def summary(self) -> list[str]:
        return [
            f"Captured {plural(len(self.graph.pages), 'page')} and {plural(self.graph.link_count, 'link')}: "
            f"{self.requested:,} requested, {len(self.failures):,} failed, {self.unfetched:,} not fetched.",
            f"Left out: {plural(self.off_site, 'off-site link')} and {self.disallowed:,} disallowed by robots.txt.",
            *self.hints,
        ]


def read_report(store: Path) -> Report | None:
    """None until the start page has been reached."""
    with errors_explained(store), closing(CaptureLog(store)) as log:
        pages, visits = log.contents()
    if not visits:
        return None
    start = next(iter(pages))
    looping = _in_redirect_loops(visits)
    failures = {visit.url: "redirect loop" if visit.url in looping else visit.failure for visit in visits}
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
