"""What the text formats share: lines without comments, and names in quotes."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from crawlviz.formats.document import Document
from crawlviz.formats.limits import MAX_LINE_CHARACTERS
from crawlviz.formats.tables.headers import names_both_ends
from crawlviz.formats.tables.layout import MAX_TITLE_ROWS, SAMPLE_ROWS

QUOTED = r'"(?:[^"\\]|\\.)*+"'
TABLE_SEPARATOR = re.compile(r"[,;|\t]")
ATTRIBUTES = re.compile(r"[\s,;|]\{(['\"].*)?\}$")  # networkx writes: a b {'weight': 2}

# "%20" and "//example.com" are names, so those two marks need a space after them.
_COMMENT = re.compile(r"#|%[%\s]|%$|%MatrixMarket\s|//\s|```\w*$")
_WORD = re.compile(rf"{QUOTED}(?!\S)|\S+")


def content_lines(document: Document) -> Iterator[tuple[int, str]]:
    """The number and trimmed text of each line that is neither blank nor a comment."""
    for number, line in enumerate(map(str.strip, document.lines()), 1):
        if line and not (line[0] in "#%/`" and _COMMENT.match(line)):
            yield number, line


def first_lines(document: Document) -> list[str]:
    return [line[:MAX_LINE_CHARACTERS] for _, line in islice(content_lines(document), SAMPLE_ROWS)]


def has_table_header(lines: list[str]) -> bool:
    return any(names_both_ends(TABLE_SEPARATOR.split(line)[:100]) for line in lines[:MAX_TITLE_ROWS])


def words(line: str) -> list[str]:
    """Split at white space, except inside quotation marks."""
    return list(map(unquoted, _WORD.findall(line))) if '"' in line else line.split()


def unquoted(name: str) -> str:
    if not re.fullmatch(QUOTED, name):
        return name
    try:
        return str(json.loads(name, strict=False))
    except ValueError:  # Typed by hand, with a backslash that means itself.
        return name[1:-1]
