"""What the text formats share: lines without comments, names in quotes, and lists of names."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from crawlviz.errors import InputError
from crawlviz.formats.document import Document
from crawlviz.formats.limits import MAX_LINE_CHARACTERS
from crawlviz.formats.reading import excerpt
from crawlviz.formats.tables.headers import names_both_ends
from crawlviz.formats.tables.layout import MAX_TITLE_ROWS, SAMPLE_ROWS
from crawlviz.formats.tables.rows import is_url
from crawlviz.messages import say

QUOTED = r'"(?:[^"\\]|\\.)*+"'
TABLE_SEPARATOR = re.compile(r"[,;|\t]")
ATTRIBUTES = re.compile(r"[\s,;|]\{(['\"].*)?\}$")  # networkx writes: a b {'weight': 2}

# "%20" and "//example.com" are names, so those two marks need a space after them.
_COMMENT = re.compile(r"#|%[%\s]|%$|%MatrixMarket\s|//\s|```\w*$")
_WORD = re.compile(rf"{QUOTED}(?!\S)|\S+")
_ITEM = re.compile(rf"\s*+(?:{QUOTED}|'[^']*+')\s*+(?=[,，\t]|$)|[^,，\t]+")
_NEEDS_QUOTES = re.compile(r'\A"|[\[\]{}|;]|:\s')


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


def split_names(text: str, line: int) -> list[str]:
    """A typed list, such as `about, "Tea, green", https://example.com/list,all`."""
    names: list[str] = []
    for item in _items(without_brackets(text.strip())):
        if re.fullmatch(QUOTED, item):
            names.append(unquoted(item))
        elif re.fullmatch(r"'[^']*'", item):
            names.append(item[1:-1])
        elif all(map(is_url, item.split())):
            names += item.split()
        elif _NEEDS_QUOTES.search(item):
            raise InputError(say("refused.needs_quotes", line=line, found=excerpt(item)))
        else:
            names.append(item)
    if not all(map(str.strip, names)):
        raise InputError(say("refused.empty_name", line=line))
    return names


def without_brackets(text: str) -> str:
    return text[1:-1] if text[:1] + text[-1:] in ("[]", "{}") else text


def _items(text: str) -> list[str]:
    """Split at commas, except one inside a URL, where neither a space nor another URL follows."""
    spans: list[tuple[int, int]] = []
    in_url = False
    for item in _ITEM.finditer(text):
        if in_url and text[item.start() - 1] == "," and item[0][0] not in ' "' and not is_url(item[0]):
            spans[-1] = spans[-1][0], item.end()
        else:
            spans.append(item.span())
            in_url = is_url(item[0])
    return [name for start, end in spans if (name := text[start:end].strip())]
