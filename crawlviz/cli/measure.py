"""Run many URLs through the methods, and compare what happens with the projections."""

import argparse
import json
from contextlib import ExitStack
from pathlib import Path

from crawlviz.cli.flags import add_size_flags, count, settings_given
from crawlviz.cli.terminal import progress_bar, table
from crawlviz.crawl.settings import Settings
from crawlviz.errors import InputError
from crawlviz.messages import say
from crawlviz.methods import METHODS, Sizes
from crawlviz.rules import UrlRules
from crawlviz.sizing.measure import Measurement, NotRun, measure
from crawlviz.sizing.measure.keys import keys_of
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
    add("--rules", dest="rules_file", type=Path, metavar="RULES.toml", help="measure the URLs' keys")
    add_size_flags(parser)


def execute(arguments: argparse.Namespace) -> int:
    settings = Settings().updated(settings_given(arguments))
    if arguments.rules_file and not arguments.path:
        raise InputError(say("measure_rules.needs_file"))
    rules = UrlRules.read(arguments.rules_file) if arguments.rules_file else None
    with progress_bar() as progress, ExitStack() as stack:
        stream = urls_in_file(arguments.path, progress) if arguments.path else generated_urls(arguments.urls)
        urls = stream
        if rules:
            stream = stack.enter_context(keys_of(urls, rules, progress))
        sizes = settings.sizes(stream.distinct)
        measurement = measure(stream, arguments.methods or METHODS, sizes, machine_limits(), progress)
    if rules and not arguments.json:
        traps = urls.checks - stream.checks
        print(say("measure_rules.keys", urls=urls.distinct, keys=stream.distinct, traps=traps))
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
