"""Which URLs of a list a run never fetched, and why."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from crawlviz.crawl.run import Run
from crawlviz.graph.spellings import normalize_url

_SITE = re.compile(r"\w+://[^/?#]*")


def missed(run: Run, urls: Iterable[str]) -> dict[str, str]:
    """Each listed URL that was never fetched, and its cause: an id in the messages' `missed_cause`."""
    pages = run.graph.pages
    causes = dict.fromkeys(pages, "limit_reached") | dict.fromkeys(run.unreachable, "no_link")
    linked = {target for page in run.unreachable for target in pages[page] if target != page}
    causes |= dict.fromkeys(linked.intersection(run.unreachable), "unreachable")
    causes |= dict.fromkeys(run.loss.cut_off, "cut_off")
    causes |= dict.fromkeys(run.loss.false_positives, "false_positive")
    causes |= dict.fromkeys(run.loss.stranded, "stranded")
    if run.settings.url_rules and not run.outcome.still_queued:
        causes |= {page: "rules" for page, cause in causes.items() if cause == "limit_reached"}
        fetched = set(map(run.graph.content.get, run.outcome.fetched)) - {None}
        causes |= {page: "" for page, words in run.graph.content.items() if words in fetched}
    causes |= dict.fromkeys(run.outcome.fetched, "")
    listed = dict.fromkeys(urls)
    spelled: dict[str, str] = {}
    by_path: dict[str, str] = {}
    if not listed.keys() <= causes.keys():
        # Where several pages share a spelling, one that was fetched has the last word.
        for page in sorted(pages, key=lambda page: not causes[page]):
            spelled[normalize_url(page) if _SITE.match(page) else _path(page)] = causes[page]
            by_path[_path(page)] = causes[page]

    def cause(url: str) -> str:
        if url in causes:
            return causes[url]
        # An access log and a folder have no hosts, so there the path decides.
        if not _SITE.match(url):
            return by_path.get(_path(url), "no_link")
        return spelled.get(normalize_url(url), spelled.get(_path(url), "no_link"))

    return {url: why for url in listed if (why := cause(url))}


def _path(url: str) -> str:
    site = _SITE.match(url)
    return re.sub(r"/index\.html?$", "/", unquote(url[site.end() if site else 0 :].partition("#")[0])) or "/"
