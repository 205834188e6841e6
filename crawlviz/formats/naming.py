"""Naming the pages of a file that gives its nodes both ids and labels."""

import re
from collections import Counter
from collections.abc import Mapping

_URL = re.compile(r"\s*[a-zA-Z][a-zA-Z0-9+.-]*://")


def name_nodes(labels: Mapping[str, str | None]) -> dict[str, str]:
    """Each node's page name: its id if the ids are URLs, else its label, else its id.

    The names are stripped and all different, so no two nodes ever become one page.

    >>> name_nodes({"1": "Home", "2": "News", "3": "News", "4": None})
    {'1': 'Home', '2': 'News [2]', '3': 'News [3]', '4': '4'}
    """
    # Most, not all: a crawl also meets the odd "mailto:" or relative address.
    ids_are_urls = 2 * sum(bool(_URL.match(node)) for node in labels) > len(labels)
    wanted = {
        node: node.strip() if ids_are_urls else (label or "").strip() or node.strip()
        for node, label in labels.items()
    }
    uses = Counter(wanted.values())
    taken = {name for name, count in uses.items() if name and count == 1}
    names = {}
    for node, name in wanted.items():
        if not name or uses[name] > 1:
            name = f"{name} [{node}]".lstrip()
            while name in taken:  # Another node's label may already end in this id.
                name += f" [{node}]"
            taken.add(name)
        names[node] = name
    return names
