"""Run many URLs through the methods, and compare what happens with the projections."""

import argparse
import json
from pathlib import Path

from crawlviz.cli.flags import add_size_flags, count, settings_given
from crawlviz.cli.terminal import progress_bar, table
from crawlviz.crawl.settings import Settings
from crawlviz.methods import METHODS, Sizes
from crawlviz.sizing.measure import SPEED_NOTE, Measurement, NotRun, measure
from crawlviz.sizing.measure_file import urls_in_file
from crawlviz.sizing.measure_limits import machine_limits
from crawlviz.sizing.measure_urls import UrlStream, generated_urls
from crawlviz.units import plural


def configure(parser: argparse.ArgumentParser) -> None:
    add_source = parser.add_mutually_exclusive_group(required=True).add_argument
    add_source("--urls", type=count, metavar="N", help="generate N distinct URLs, such as 1e6 or 100M")
    add_source("--from", dest="file", type=Path, metavar="FILE", help="read one URL a line; repeats allowed")
    add = parser.add_argument
    add("--method", dest="methods", action="append", choices=METHODS, help="may be repeated (default: all)")
    add("--json", action="store_true", help="print data instead of a table")
    add_size_flags(parser)


def execute(arguments: argparse.Namespace) -> int:
    settings = Settings().updated(settings_given(arguments))
    with progress_bar() as progress:
        stream = urls_in_file(arguments.file, progress) if arguments.file else generated_urls(arguments.urls)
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
    lines = [
        f"{plural(stream.distinct, 'distinct URL')} of {stream.url_length:.0f} bytes on average, "
        f"in {plural(stream.checks, 'check')}.",
        f"Sizes: bitmap {sizes.bitmap_bits:,} bits; bloom {sizes.bloom_bits:,} bits, k = {sizes.bloom_hashes}.",
        "",
        table(rows),
        "",
        SPEED_NOTE,
    ]
    return "\n".join(lines)
