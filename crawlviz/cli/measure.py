"""Run many URLs through the methods, and compare what happens with the projections."""

import argparse
import json
from pathlib import Path

from crawlviz.cli.flags import add_size_flags, count, settings_given
from crawlviz.cli.terminal import progress_bar, table
from crawlviz.crawl.settings import Settings
from crawlviz.messages import say
from crawlviz.methods import METHODS, Sizes
from crawlviz.sizing.measure import Measurement, NotRun, measure
from crawlviz.sizing.measure.limits import machine_limits
from crawlviz.sizing.measure.urls import UrlStream, generated_urls, urls_in_file


def configure(parser: argparse.ArgumentParser) -> None:
    add_source = parser.add_mutually_exclusive_group(required=True).add_argument
    add_source("--urls", type=count, metavar="N", help="generate N distinct URLs, such as 1e6 or 100M")
    add_source(
        "--from", dest="path", type=Path, metavar="FILE", help="a list of URLs, sitemap, index, feed or log"
    )
    add = parser.add_argument
    add("--method", dest="methods", action="append", choices=METHODS, help="may be repeated (default: all)")
    add("--json", action="store_true", help="print data instead of a table")
    add_size_flags(parser)


def execute(arguments: argparse.Namespace) -> int:
    settings = Settings().updated(settings_given(arguments))
    with progress_bar() as progress:
        stream = urls_in_file(arguments.path, progress) if arguments.path else generated_urls(arguments.urls)
        sizes = settings.sizes(stream.distinct)
        measurement = measure(stream, arguments.methods or METHODS, sizes, machine_limits(), progress)
    print(json.dumps(measurement.as_data()) if arguments.json else _describe(measurement, stream, sizes))
    return 0


def _describe(measurement: Measurement, stream: UrlStream, sizes: Sizes) -> str:
    rows = [
        ["", "measured", "projected", "measured", "projected", "", "checks"],
        ["method", "size", "size", "false pos.", "false pos.", "seconds", "a second"],
    ]
    for name, result in measurement.methods.items():
        cells = [f"not run: {result.not_run}"] if isinstance(result, NotRun) else result.cells(stream.checks)
        rows.append([name, *cells])
    urls, checks = "URL" if stream.distinct == 1 else "URLs", "check" if stream.checks == 1 else "checks"
    lines = [
        f"{stream.distinct:,} distinct {urls} of {stream.url_length:.0f} bytes on average, "
        f"in {stream.checks:,} {checks}.",
        say("run.sizes", **vars(sizes)),
        "",
        table(rows),
        "",
        say("measure.speed_note"),
    ]
    return "\n".join(lines)
