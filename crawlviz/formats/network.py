"""What every network format comes down to: nodes with ids and labels, and edges between ids."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import Encoding
from crawlviz.formats.reading import Reading, excerpt
from crawlviz.graph.model import LinkGraph, Pages, page_name
from crawlviz.messages import Value, say

BOOLEANS = {"true": True, "false": False, "1": True, "0": False}
_URL = re.compile(r"\s*[a-zA-Z][a-zA-Z0-9+.-]*://")


class Malformed(InputError):
    """A cause without a place. The parser that knows the line adds it with `at`."""

    def __init__(self, cause_id: str, /, **values: Value) -> None:
        super().__init__(say(f"malformed.{cause_id}", **values))

    def at(self, format_name: str, line: int) -> InputError:
        return InputError(say("unreadable.at_line", format=format_name, line=line, cause=str(self)))


class Network:
    """Collects a file's nodes and edges. Pages are named last, since a name depends on all the labels."""

    def __init__(self, swap: bool = False) -> None:
        self.labels: dict[str, str | None] = {}
        self._swap = swap
        self._links: dict[str, list[str]] = {}
        self._ids: dict[str, str] = {}  # So that all the links to a node share one string.
        self.link_count = 0
        self.notes: dict[str, str] = {}

    def note(self, note_id: str, /, **values: Value) -> None:
        """Tell the user, once."""
        if note_id not in self.notes:
            self.notes[note_id] = say(f"read_note.{note_id}", **values)

    def add_node(self, node: str, label: str | None = None) -> None:
        known = self.labels.get(node)
        if known and label and known != label:
            raise Malformed("shared_id", id=excerpt(node), first=excerpt(known), second=excerpt(label))
        self.labels[self._id(node)] = label or known

    def add_edge(self, source: str, target: str, directed: bool) -> None:
        directed = directed or source == target  # A self-link is the same link both ways.
        self._count(1, directed)
        source, target = self._id(source), self._id(target)
        if self._swap or not directed:
            self._links[target].append(source)
        if not self._swap or not directed:
            self._links[source].append(target)

    def add_edges(self, sources: Collection[str], targets: Collection[str], directed: bool) -> None:
        """An edge from each source to each target, counted before any is made. All are known nodes."""
        if not sources or not targets:
            return
        self._count(len(sources) * len(targets), directed)
        if not self._swap or not directed:
            for source in sources:
                self._links[source].extend(targets)
        if self._swap or not directed:
            for target in targets:
                self._links[target].extend(source for source in sources if directed or source != target)

    def drop_repeats(self) -> None:
        self._links = {node: list(dict.fromkeys(links)) for node, links in self._links.items()}

    def pages(self) -> Pages:
        undeclared = [node for node in self._ids if node not in self.labels]
        if undeclared:
            self.note("undeclared", count=len(undeclared), example=excerpt(undeclared[0]))
        if self._swap:
            self.note("swapped")
        names = name_nodes(self.labels | dict.fromkeys(undeclared))
        return {page_name(name): [names[end] for end in self._links[node]] for node, name in names.items()}

    def reading(self, format_name: str, encoding: Encoding) -> Reading:
        graph = LinkGraph(self.pages())
        return Reading(graph, format_name, encoding.name, encoding.guessed, notes=(*self.notes.values(),))

    def _id(self, node: str) -> str:
        if node not in self._ids:
            self._ids[node] = node
            self._links[node] = []
        return self._ids[node]

    def _count(self, edges: int, directed: bool) -> None:
        self.link_count += edges if directed else 2 * edges
        limits.check_link_count(self.link_count)
        if not directed:
            self.note("undirected")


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
