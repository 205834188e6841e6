"""Splitting lines into cells, telling what a cell looks like, and keeping a spreadsheet from running one."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from crawlviz.errors import InputError
from crawlviz.formats.limits import MAX_LINE_CHARACTERS
from crawlviz.messages import say

_URL = re.compile(r"\s*([a-z][a-z0-9+.-]{0,30}://|/|www\.)", re.IGNORECASE)
_NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?\s*%?\s*", re.IGNORECASE)
# Several links, as Scrapy, advertools and pandas put them in one cell.
_LIST = re.compile(r"\['.*'\]$|https?://\S+?(,|@@|\s)\s*https?://")

# A spreadsheet runs a cell that starts with one of = + - @, unless an apostrophe comes first.
# A name that already looks guarded gets one more apostrophe, so that reading can always take one off.
_FORMULA = re.compile(r"'*[-=+@]|'+source\Z")
_GUARDED = re.compile(r"'+([-=+@]|source\Z)")


Row = tuple[int, list[str]]
"""A line number and that line's cells, which may still have white space around them."""

# The fence around a table copied from Markdown, and the rule under its header.
_MARKDOWN = re.compile(r"(```\w*|(\| ?:?-{3,}:? ?)+\|)\s*")


def is_url(cell: str) -> bool:
    return bool(_URL.match(cell))


def is_number(cell: str) -> bool:
    return len(cell) < 50 and bool(_NUMBER.fullmatch(cell))


def is_list(cell: str) -> bool:
    return bool(_LIST.match(cell))


def guard(name: str) -> str:
    return "'" + name if _FORMULA.match(name) else name


def unguard(cell: str) -> str:
    return cell[1:] if _GUARDED.match(cell) else cell


def split_rows(lines: Iterator[str], separator: str, left_out: Counter[str]) -> Iterator[Row]:
    """Every row but the comments, which are counted in `left_out`.

    `csv.reader` alone can't tell the comment `#a,b` from the link `"#a",b`, and is slower than
    `str.split`, so it gets only the lines that have quotes.
    """
    handed_over: list[str] = []
    # A quoted cell may go on for several lines, and then the reader takes those for itself.
    feed = iter(lambda: handed_over.pop() if handed_over else next(lines, None), None)
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    for line in lines:
        number += 1
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(say("refused.long_line", line=number, most=MAX_LINE_CHARACTERS))
        if line[:1] in "#`|" and _is_comment(number, line, separator):
            left_out["comment"] += 1
        elif '"' not in line:
            yield number, line.split(separator)
        else:
            handed_over.append(line)
            lines_before = reader.line_num
            try:
                cells = next(reader)
            except csv.Error:
                mended = _mend(line, separator) if reader.line_num == lines_before + 1 else None
                if mended is None:
                    raise InputError(say("refused.open_quote", line=number)) from None
                cells = mended
            yield number, cells
            number += reader.line_num - lines_before - 1


def _is_comment(number: int, line: str, separator: str) -> bool:
    if not line.startswith("#"):
        return bool(_MARKDOWN.fullmatch(line))
    # In the header "#,Source,Target", # names the column of row numbers.
    cells = [cell for cell in line.split(separator) if cell.strip()]
    return not (number == 1 and cells[:1] == ["#"] and len(cells) > 2)


def _mend(line: str, separator: str) -> list[str] | None:
    """Allow spaces after a closing quote, and quotes that are only part of a name: `"Real" deals`."""
    trimmed = re.sub(rf'" +(?={re.escape(separator)}|[\r\n]|$)', '"', line)
    try:
        return next(csv.reader([trimmed], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        cells = line.split(separator)
        return None if any(cell.count('"') % 2 for cell in cells) else cells
