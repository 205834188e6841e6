"""What the readers of lists and objects share."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from crawlviz.errors import InputError
from crawlviz.formats.tables import headers

# Keys that hold a page's links, best first. advertools has links_url, and subsets such as nav_links_url.
LINK_LIST_KEYS = """
    linksurl links outlinks outgoinglinks outboundlinks linksto linksout outgoing alllinks
    neighbors neighbours successors adjacent children targets edges hrefs urls
""".split()  # noqa: SIM905
PAGE_KEYS = (*headers.PAGE_NAMES, "href", "link", "id", "key", "name", "node", "label")


def find_key(record: Iterable[str], names: Iterable[str]) -> str | None:
    """The key that bears the best-ranked of `names`, however it is spelled."""
    keys = list(record)
    return next((keys[index] for index in headers.best_match(keys, list(names))), None)


def keys_of(records: Iterable[Mapping[str, object]]) -> list[str]:
    """Every key, in order of first use. A record may omit the keys it has no value for."""
    return list({key: None for record in records for key in record})


def name_of(value: object, where: str) -> str:
    """Text or a whole number as a name."""
    if isinstance(value, str) and value.strip():
        return value
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))
    raise InputError(f"{where} has {json.dumps(value)[:60]} where a page name should be.")


def is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    """Cytoscape keeps an element's fields under "data", and graphology some under "attributes"."""
    for key in ("data", "attributes"):
        if isinstance(record.get(key), dict):
            record = record[key] | record if key == "attributes" else record | record[key]
    return record
