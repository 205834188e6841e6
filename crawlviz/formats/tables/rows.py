"""Splitting lines into cells, telling what a cell looks like, and keeping a spreadsheet from running one."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from crawlviz.errors import InputError
from crawlviz.formats.limits import MAX_LINE_CHARACTERS
from crawlviz.messages import say

_URL = re.compile(r"\s*([a-z][a-z0-9+.-]{0,30}://|/|www\.)", re.IGNORECASE)
_NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?\s*%?\s*", re.IGNORECASE)
# Several links, as Scrapy, advertools and pandas put them in one cell.
_LIST = re.compile(r"\['.*'\]$|https?://\S+?(,|@@|\s)\s*https?://")

# What logs, databases and analytics write where there is no page.
MARKERS = frozenset(
    spelling
    for word in (
        *(
            "none",
            "null",
            "nil",
            "nan",
            "NaN",
            "na",
            "n/a",
            "#n/a",
            "<na>",
            "undefined",
            "\\N",
            "-",
            "--",
            "–",
            "—",
        ),
        *("(none)", "(null)", "(direct)", "direct", "(not set)", "(empty)", "(start)", "(seed)", "无", "無"),
    )
    for spelling in (word, word.upper(), word.title())
)

# A spreadsheet runs a cell that starts with one of = + - @, unless an apostrophe comes first.
# A name that already looks guarded gets one more apostrophe, so that reading can always take one off.
_SPECIAL = "|".join(map(re.escape, ["source", *MARKERS]))
_FORMULA = re.compile(rf"'*[-=+@]|'+({_SPECIAL})\Z")
_GUARDED = re.compile(rf"'+([-=+@]|({_SPECIAL})\Z)")


Row = tuple[int, list[str]]
"""A line number and that line's cells, which may still have white space around them."""

# The fence around a table copied from Markdown, the rule under its header, and other languages' comments.
_MARKDOWN = re.compile(r"(```\w*|(\| ?:?-{3,}:? ?)+\||(//|%) .*|/\*.*\*/)\s*")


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
    waiting: list[str] = []
    # A quoted cell may go on for several lines, and then the reader takes those for itself.
    feed = iter(lambda: waiting.pop() if waiting else next(lines, None), None)
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    cells: list[str] = []
    while (line := waiting.pop() if waiting else next(lines, None)) is not None:
        number += 1
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(say("refused.long_line", line=number, most=MAX_LINE_CHARACTERS))
        if line[:1] in "#`|/%" and _is_comment(number, line, separator):
            left_out["comment"] += 1
        elif '"' not in line or (
            (line.count('"') % 2 or separator == "\t")
            and _is_unquoted(line, separator, len(cells), lines, waiting)
        ):
            yield number, (cells := line.split(separator))
        else:
            waiting.append(line)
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


def _is_unquoted(line: str, separator: str, width: int, lines: Iterator[str], waiting: list[str]) -> bool:
    """Whether a quote that opens a cell is only text, as in Xenu's titles: the line is a full row without it.

    This looks at the next line too, and leaves it in `waiting`.
    """
    cells = [cell.strip() for cell in line.split(separator)]
    opened = [cell for cell in cells if cell[:1] == '"']
    if (
        not opened
        or any(re.fullmatch(r'"([^"]|"")*"', cell) for cell in opened)
        or width not in (0, len(cells))
    ):
        return False
    if not (
        any("://" in cell and cell[0] != '"' for cell in cells) or (separator == "\t" and len(cells) > 2)
    ):
        return False
    if line.count('"') % 2 == 0:
        return width > 0 and any(cell.count('"') % 2 for cell in opened)
    waiting.extend(islice(lines, 1))
    following = waiting[-1].split(separator) if waiting and waiting[-1].strip() else cells
    is_url_alike = [*map(is_url, following[:2])] == [is_url(cell.lstrip('"')) for cell in cells[:2]]
    return len(following) == len(cells) and is_url_alike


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
