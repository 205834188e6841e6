"""The functions that `crawlviz` exports."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from crawlviz.crawl.run import run_crawl
from crawlviz.crawl.settings import Settings
from crawlviz.formats import read_file
from crawlviz.graph.model import LinkGraph


def read_graph(path: str | os.PathLike[str]) -> LinkGraph:
    """Read a link file in any format that crawlviz knows."""
    return read_file(Path(path)).graph


def run(
    graph: LinkGraph, *, start: Iterable[str] = (), events: bool = False, **settings: Any
) -> dict[str, Any]:
    """Crawl `graph` and return what `crawlviz run --json` prints.

    `settings` are named as that command's flags, with underscores, and override the graph's own.
    """
    chosen = Settings().updated(graph.settings).overridden(settings)
    return run_crawl(graph, chosen, start).as_data(events)
