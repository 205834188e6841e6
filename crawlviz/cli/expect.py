"""What `run --expect` adds to the output. Without a list, nothing."""

from itertools import islice

from crawlviz.cli.terminal import printable
from crawlviz.crawl.missed import missed
from crawlviz.crawl.run import Run
from crawlviz.messages import say

_URLS_LISTED = 30


def missed_data(run: Run, urls: list[str]) -> dict[str, object]:
    return {"expected": len(set(urls)), "missed": missed(run, urls)} if urls else {}


def missed_lines(run: Run, urls: list[str]) -> list[str]:
    if not urls:
        return []
    causes = missed(run, urls)
    lines = ["", say("missed.summary", missed=len(causes), listed=len(set(urls)))]
    for url, cause in islice(causes.items(), _URLS_LISTED):
        words = say(f"missed_cause.{cause}")
        lines.append(f"  {words:16}{printable(url)}")
    if len(causes) > _URLS_LISTED:
        lines.append(say("missed.more", count=len(causes) - _URLS_LISTED))
    return lines
