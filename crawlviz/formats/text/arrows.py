"""Lines such as `home -> about, blog` and chains such as `a -> b -> c`. A name alone is a page."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise, product

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import SIGNATURES, Document
from crawlviz.formats.reading import Reading, ReadOptions, reading_of
from crawlviz.formats.text.lines import (
    QUOTED,
    TABLE_SEPARATOR,
    content_lines,
    first_lines,
    has_table_header,
    split_names,
)
from crawlviz.graph.model import GraphBuilder, LinkGraph
from crawlviz.messages import say

BACKWARD = ("<-", "<--", "←")
BOTH_WAYS = ("<->", "<-->", "↔", "--")

_ARROW = re.compile(r"<--?>?|--?>|=>|[→←↔⟶]|(?<=\s)--(?=\s)")
# Quoted names are matched too, so that an arrow or a semicolon inside one is passed over.
_MARK = re.compile(rf"(?<![\w\\]){QUOTED}|(?P<mark>{_ARROW.pattern}|;(?=\s|$))")
_BULLET = re.compile(r"\A[-*•] (?=\s*[\w/\"])")
_MERMAID_HEADING = re.compile(r"(graph|flowchart) (TD|TB|BT|LR|RL);?")
# Punctuation of this format, and beginnings that belong to comments or to other formats.
_NEEDS_QUOTES = re.compile(
    rf"""{_ARROW.pattern}|[,，;|"\[\]{{}}]|:\s|\s/|://.*\s|\A(/|www\.).*\s|\A--|--\Z|\A\w+\s*=
    |\A([#%*<`'(]|[-•]\s|/[/*]|(strict|graph|digraph|flowchart|creator|version)\b)""",
    re.VERBOSE | re.IGNORECASE,
)


def as_text(graph: LinkGraph) -> str:
    """One line for each page. It reads back with the same pages and links in the same order.

    >>> print(as_text(LinkGraph.of({"home": ["about", "Tea, green"], "about": ["home"]})), end="")
    home -> about, "Tea, green"
    about -> home
    "Tea, green"
    """
    typed = {page: _typed(page) for page in graph.pages}
    lines: list[str] = []
    for page, links in graph.pages.items():
        # The first line always has an arrow, which is what tells this format from a list of pages.
        arrow = " -> " if links or not lines else ""
        lines.append(f"{typed[page]}{arrow}{', '.join(typed[target] for target in links)}".rstrip() + "\n")
    return "".join(lines)


def _typed(name: str) -> str:
    looks_binary = not name.islower() and any(
        re.match(mark, f"{name} -> ".encode()) for mark in SIGNATURES.values()
    )
    is_plain = name.isprintable() and not _NEEDS_QUOTES.search(name) and not looks_binary
    return name if is_plain else json.dumps(name, ensure_ascii=False)


def has_arrows(document: Document) -> bool:
    """A table can hold arrows too, as in the anchor text "Next ->", but seldom in its first column."""
    arrow_lines = 0
    table_lines: list[str] = []
    for line in first_lines(document):
        source, *rest = _ARROW.split(re.sub(QUOTED, "name", line), maxsplit=1)
        is_split = TABLE_SEPARATOR.search(source.strip())
        if rest and (not is_split or re.fullmatch(r"([^\s,]+, )+\S+ |\w+://\S+ ", source)):
            arrow_lines += 1
        elif is_split:
            table_lines.append(line)
    return arrow_lines > 0 and arrow_lines >= len(table_lines) and not has_table_header(table_lines)


def read(document: Document, options: ReadOptions) -> Reading:
    limits.check_table_lines(document.data)
    builder = GraphBuilder()
    first_on_a_line: list[str] = []
    link_count = 0
    for number, line in content_lines(document):
        if _MERMAID_HEADING.fullmatch(line):
            continue
        for parts in _chains(_BULLET.sub("", line)):
            groups = [list(map(builder.add_page, split_names(part, number))) for part in parts[::2]]
            arrows = parts[1::2]
            if arrows and not all(groups[:-1]):
                raise InputError(say("refused.lone_arrow", line=number))
            if not arrows and len(groups[0]) > 1:
                raise InputError(say("refused.no_arrow", line=number))
            first_on_a_line += groups[0]
            for arrow, (left, right) in zip(arrows, pairwise(groups), strict=True):
                link_count += len(left) * len(right)
                limits.check_link_count(link_count)
                _add_links(builder, left, arrow, right)
    # The order of the lines is the page order, whichever page is linked to first.
    pages = {page: builder.pages[page] for page in first_on_a_line} | builder.pages
    return reading_of(pages, say("format.arrows"), document, options)


def _chains(line: str) -> Iterator[list[str]]:
    """`a -> b; c` gives `["a ", "->", " b"]` and `[" c"]`."""
    parts: list[str] = []
    start = 0
    for found in _MARK.finditer(line):
        if mark := found["mark"]:
            parts.append(line[start : found.start()])
            start = found.end()
            if mark == ";":
                yield parts
                parts = []
            else:
                parts.append(mark)
    yield [*parts, line[start:]]


def _add_links(builder: GraphBuilder, left: list[str], arrow: str, right: list[str]) -> None:
    for source, target in product(right, left) if arrow in BACKWARD else product(left, right):
        builder.add_link(source, target)
        if arrow in BOTH_WAYS and source != target:
            builder.add_link(target, source)
