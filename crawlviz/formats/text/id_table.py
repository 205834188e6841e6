"""A table of ids and names, followed by pairs of ids. Line by line it would pass for an edge list.

A line of counts may come first, each part may have a heading, and lines may start with `n` or `e`.
"""

import re
from collections.abc import Iterator
from itertools import chain

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import Document
from crawlviz.formats.network import Network
from crawlviz.formats.reading import Reading, ReadOptions, excerpt, reading_of
from crawlviz.formats.text.lines import QUOTED, content_lines, unquoted
from crawlviz.messages import say

MAX_HEADINGS = 4

_ENTRY = re.compile(rf"(?:n\s+)?(\d+)(?: +|\s*\t\s*|[,;](?={QUOTED}$|[^,;]*$))([^\t{{]+)")
_NUMBERS = re.compile(r"(?:e\s+)?\d[\d\s,;.]*")
_PAIR = re.compile(r"(?:e\s+)?(\d+)[\s,;]+(\d+)(?:[\s,;].*)?")

Lines = Iterator[tuple[int, str]]


def has_id_table(document: Document) -> bool:
    return _split(document) is not None


def read(document: Document, options: ReadOptions) -> Reading:
    limits.check_table_lines(document.data)
    labels, counts, pair_lines = _split(document) or ({}, [], iter(()))
    network = Network()
    for node, label in labels.items():
        network.add_node(node, label)
    for number, line in pair_lines:
        pair = _PAIR.fullmatch(line)
        if not pair:
            raise InputError(f"Line {number} should be a pair of ids, but is {excerpt(line)}.")
        if unknown := [end for end in pair.groups() if end not in labels]:
            raise InputError(f"Line {number} uses the id {excerpt(unknown[0])}, which the table above lacks.")
        network.add_edge(pair[1], pair[2], directed=True)
    if counts[1:] and counts[1] != str(network.link_count):
        network.note("announced", count=counts[1])
    return reading_of(network.pages(), say("format.id_table"), document, options, network.notes.values())


def _split(document: Document) -> tuple[dict[str, str], list[str], Lines] | None:
    """The table, the counts above it and the lines below it, or None if the file is something else."""
    labels: dict[str, str] = {}
    counts: list[str] = []
    headings = 0
    lines = content_lines(document)
    for number, line in lines:
        is_numbers, entry = _NUMBERS.fullmatch(line), _ENTRY.fullmatch(line)
        if is_numbers and not labels:
            counts += re.findall(r"\d+", line)
        elif entry and entry[1] not in labels and not (is_numbers and entry[2] in labels):
            labels[entry[1]] = unquoted(entry[2])
        elif (pair := _PAIR.fullmatch(line)) and len(labels) > 1 and {*pair.groups()} & labels.keys():
            return labels, counts, chain([(number, line)], lines)
        elif line[0].isdigit():
            return None
        else:
            headings += 1
        if len(counts) > 2 or headings > MAX_HEADINGS:
            return None
    return None
