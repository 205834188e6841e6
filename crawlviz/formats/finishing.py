"""The last step of reading a format that has no columns: swap the links if asked, and report."""

from collections.abc import Iterable

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import Document
from crawlviz.formats.reading import Reading, ReadOptions
from crawlviz.graph.model import LinkGraph, Pages

SWAPPED = "Every link was turned round."


def finish(
    pages: Pages, format_name: str, document: Document, options: ReadOptions, notes: Iterable[str] = ()
) -> Reading:
    if not pages:
        raise InputError(f"The file reads as {format_name}, but holds no pages.")
    limits.check_link_count(sum(map(len, pages.values())))
    if options.source_column or options.target_column:
        notes = [*notes, "This format has no columns to choose."]
    if options.swap:
        pages, notes = turned_round(pages), [*notes, SWAPPED]
    encoding = document.encoding
    return Reading(LinkGraph(pages), format_name, encoding.name, encoding.guessed, notes=tuple(notes))


def turned_round(pages: Pages) -> Pages:
    turned: dict[str, list[str]] = {page: [] for page in pages}
    for page, links in pages.items():
        for target in links:
            turned[target].append(page)
    return turned
