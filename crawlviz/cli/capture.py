"""Crawl a real site and write its link graph. The same command resumes after a stop."""

import argparse
import os
import sys
from itertools import islice
from pathlib import Path

from crawlviz.cli.flags import count
from crawlviz.cli.terminal import printable, progress_bar
from crawlviz.errors import InputError
from crawlviz.formats import WRITERS, write_file
from crawlviz.formats.writers import write_bytes
from crawlviz.graph.model import LinkGraph
from crawlviz.live.capture.limits import Limits
from crawlviz.messages import say

_FAILURES_LISTED = 50


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("url", metavar="URL", help="the start page")
    add("--store", type=Path, required=True, metavar="FILE", help="a SQLite file that keeps the progress")
    add("-o", "--output", type=Path, required=True, metavar="GRAPH", help=f"ends in {', '.join(WRITERS)}")
    for flag, kind, name, default, meaning in (
        ("--max-pages", count, "N", Limits.max_pages, "URLs to request, counted across resumes"),
        ("--delay", float, "SECONDS", Limits.delay, "the wait between requests"),
        ("--timeout", float, "SECONDS", Limits.timeout, "the time allowed for a whole response"),
    ):
        add(flag, type=kind, default=default, metavar=name, help=f"{meaning} (default: {default})")


def execute(arguments: argparse.Namespace) -> int:
    from crawlviz.live.capture.crawler import capture  # Only this command loads the HTTP and HTML libraries.

    limits = Limits(arguments.max_pages, arguments.delay, arguments.timeout)
    _check_output(arguments.output, arguments.store)
    try:
        with progress_bar() as progress:
            report = capture(arguments.url, arguments.store, limits, progress)
    except KeyboardInterrupt:
        print(say("capture.interrupted"), file=sys.stderr)
        raise
    write_file(report.graph, arguments.output)
    print(*report.summary(), sep="\n")
    if report.failures:
        print(say("capture.failed"))
    for url, failure in islice(report.failures.items(), _FAILURES_LISTED):
        print(f"  {printable(url)}  {printable(failure)}")
    if len(report.failures) > _FAILURES_LISTED:
        print(" ", say("capture.more_failed", count=len(report.failures) - _FAILURES_LISTED))
    if report.unfetched:
        print(say("capture.at_limit", limit=limits.max_pages))
    print(say("capture.wrote", file=str(arguments.output)))
    return 0


def _check_output(output: Path, store: Path) -> None:
    """Refuse before a long crawl what would be refused after it."""
    write_bytes(LinkGraph.of({"a": ["a"]}), output.suffix)
    if os.path.realpath(output) == os.path.realpath(store):
        raise InputError("The graph would overwrite the store. Give -o another name.")
    if not output.parent.is_dir():
        raise InputError(f"Can't write {output}: there is no folder {output.parent}.")
