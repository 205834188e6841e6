"""A project: a graph and settings, as the dashboard holds them. Each change makes a new one."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from crawlviz.crawl.settings import Settings
from crawlviz.dedup import NO_DEDUP
from crawlviz.errors import InputError
from crawlviz.graph.layout import lay_out
from crawlviz.graph.model import LinkGraph, Pages, known_pages
from crawlviz.graph.reach import reach
from crawlviz.graph.start import start_pages

MAX_DRAWN_PAGES = 5_000
# Lower than the command line's limits, because visitors share a server.
MAX_BITS = 2**28
MAX_FETCHES_WITHOUT_DEDUP = 5_000


@dataclass(frozen=True, eq=False)
class Project:
    graph: LinkGraph  # With start pages, and a position for each page that is drawn.
    settings: Settings  # With every size fixed, so that an edit doesn't move every bit.
    sample: str | None = None
    notes: Sequence[str] = ()  # What was understood of its file.
    identity: str = field(default_factory=lambda: uuid.uuid4().hex)  # Lasts through changes.

    @classmethod
    def open(cls, graph: LinkGraph, sample: str | None = None, notes: Sequence[str] = ()) -> "Project":
        settings = Settings().updated(graph.settings)
        graph = replace(graph, start=start_pages(graph), settings={})
        graph = replace(graph, positions=_positions(graph))
        return cls(graph, settings, sample, notes).with_settings()

    @property
    def reachable(self) -> int:
        return len(reach(self.graph.pages, self.graph.start))

    def with_settings(self, **changes: object) -> "Project":
        settings = self.settings.overridden(changes)
        if not (settings.bitmap_bits and settings.bloom_bits and settings.bloom_hashes):
            settings = settings.updated(vars(settings.sizes(self.reachable)))
        bits = max(settings.bitmap_bits or 0, settings.bloom_bits or 0)
        if bits > MAX_BITS:
            raise InputError(f"That needs {bits:,} bits, and the dashboard takes at most {MAX_BITS:,}.")
        if settings.method == NO_DEDUP and (settings.max_fetches or 0) > MAX_FETCHES_WITHOUT_DEDUP:
            raise InputError(
                f"With no dedup the dashboard fetches at most {MAX_FETCHES_WITHOUT_DEDUP:,} pages."
            )
        return replace(self, settings=settings)

    def with_start(self, start: Sequence[str]) -> "Project":
        graph = replace(self.graph, start=known_pages(self.graph.pages, start))
        return replace(self, graph=replace(graph, start=start_pages(graph)))


def part_of(pages: Pages, kept: Sequence[str]) -> Pages:
    """The `kept` pages and the links among them."""
    if len(kept) == len(pages):
        return pages
    inside = set(kept)
    return {page: [target for target in pages[page] if target in inside] for page in kept}


def _positions(graph: LinkGraph) -> dict[str, tuple[float, float]]:
    """The file's positions if it has enough, else a layout of the pages that are discovered first."""
    wanted = min(len(graph.pages), MAX_DRAWN_PAGES)
    if len(graph.positions) >= wanted:
        return dict(list(graph.positions.items())[:wanted])
    drawn = list(dict.fromkeys([*reach(graph.pages, graph.start), *graph.pages]))[:wanted]
    return {**lay_out(part_of(graph.pages, drawn), graph.start[:wanted]), **graph.positions}
