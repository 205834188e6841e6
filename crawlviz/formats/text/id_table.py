"""A table of ids and names, followed by pairs of ids. Line by line it would pass for an edge list.

A line of counts may come first, each part may have a heading, and lines may start with `n` or `e`.
"""

import re
from collections.abc import Iterator
from itertools import chain

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import Document
from crawlviz.formats.network import name_nodes
from crawlviz.formats.reading import Reading, ReadOptions, excerpt, reading_of
from crawlviz.formats.text.lines import QUOTED, content_lines, unquoted
from crawlviz.graph.model import GraphBuilder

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
    names = name_nodes(labels)
    builder = GraphBuilder()
    for name in names.values():
        builder.add_page(name)
    link_count = 0
    for link_count, (number, line) in enumerate(pair_lines, 1):
        limits.check_link_count(link_count)
        pair = _PAIR.fullmatch(line)
        if not pair:
            raise InputError(f"Line {number} should be a pair of ids, but is {excerpt(line)}.")
        if unknown := [end for end in pair.groups() if end not in names]:
            raise InputError(f"Line {number} uses the id {excerpt(unknown[0])}, which the table above lacks.")
        builder.add_link(names[pair[1]], names[pair[2]])
    notes = []
    if counts[1:] and counts[1] != str(link_count):
        notes.append(f"The top of the file announces {counts[1]} links. It may be cut off.")
    return reading_of(builder.pages, "an id table with id pairs", document, options, notes)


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
