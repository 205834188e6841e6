"""A list of objects, each a link or a page with its links, as Scrapy and advertools write them."""

import math
from typing import Any

from crawlviz.formats.reading import AmbiguousColumns, ReadOptions, listed
from crawlviz.formats.structures.adjacency import add_links
from crawlviz.formats.structures.values import LINK_LIST_KEYS, PAGE_KEYS, find_key, keys_of, name_of
from crawlviz.formats.tables import headers
from crawlviz.formats.tables.layout import chosen_column
from crawlviz.graph.model import GraphBuilder, Pages

ADVERTOOLS_KEY = "links_url"
ADVERTOOLS_SEPARATOR = "@@"
INCOMING_KEYS = ("inlinks", "backlinks", "incominglinks", "inboundlinks", "linksin", "linkedfrom")

Records = list[dict[str, Any]]


def choose_keys(records: Records, options: ReadOptions) -> tuple[str, str]:
    """The key that holds a link's source, and the one that holds its target or targets."""
    keys = keys_of(records)
    source, target = usual = _usual_keys(records, keys)
    if options.source_column:
        source = keys[chosen_column(options.source_column, tuple(keys))]
    if options.target_column:
        target = keys[chosen_column(options.target_column, tuple(keys))]
    if source == target and not (options.source_column and options.target_column):
        target, source = usual  # The user chose the usual target as the source, or the reverse.
    if source is None or target is None or source == target:
        raise AmbiguousColumns(
            f"Can't tell the source and target keys. Choose them from {listed(keys)}.", keys
        )
    return source, target


def _usual_keys(records: Records, keys: list[str]) -> tuple[str | None, str | None]:
    lists = {key for record in records for key, value in record.items() if isinstance(value, list)}
    list_keys = [key for key in keys if key in lists or key == ADVERTOOLS_KEY]
    other_keys = [key for key in keys if key not in list_keys]
    page = find_key(other_keys, PAGE_KEYS[:2]) or find_key(other_keys, (*headers.SOURCE_NAMES, *PAGE_KEYS))
    if links := find_key(list_keys, LINK_LIST_KEYS):
        return "id" if _links_are_ids(records, links) else page, links
    named_like_links = [key for key in list_keys if "link" in key.casefold()]
    if len(named_like_links) == 1:
        [links] = named_like_links
        return (links, page) if headers.plain(links) in INCOMING_KEYS else (page, links)
    if named_like_links:  # With internal_links and external_links, the user must say which.
        return page, None
    sources, targets = headers.link_columns(keys)
    if len(sources) == len(targets) == 1:
        return keys[sources[0]], keys[targets[0]]
    return page, None


def _links_are_ids(records: Records, key: str) -> bool:
    if not all("id" in record for record in records):
        return False
    ids = {str(record["id"]) for record in records}
    targets = {str(target) for record in records for target in _values(record, key)}
    return 2 * len(targets & ids) > len(targets)


def from_records(records: Records, source_key: str, target_key: str) -> Pages:
    builder = GraphBuilder()
    for number, record in enumerate(records, 1):
        where = f"Record {number}"
        sources, targets = _values(record, source_key), _values(record, target_key)
        for source in sources:
            add_links(builder, name_of(source, where), targets, where)
        if not sources:  # A crawl's first page has no referrer.
            for target in targets or [None]:
                builder.add_page(name_of(target, where))
    return builder.pages


def _values(record: dict[str, Any], key: str) -> list[Any]:
    value = record.get(key)
    if value is None or value == "" or (isinstance(value, float) and math.isnan(value)):
        return []
    if isinstance(value, str) and key.endswith(ADVERTOOLS_KEY):
        return value.split(ADVERTOOLS_SEPARATOR)
    return value if isinstance(value, list) else [value]
