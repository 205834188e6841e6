"""Reading CSV and TSV: find the separator, then hand the rows on."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.document import Document
from crawlviz.formats.reading import Reading, ReadOptions
from crawlviz.formats.tables.headers import HEADER, names_both_ends
from crawlviz.formats.tables.layout import MAX_TITLE_ROWS, sample_rows
from crawlviz.formats.tables.links import TableText, read_rows
from crawlviz.formats.tables.rows import is_url, split_rows
from crawlviz.messages import say

# In order of preference: names often hold commas, and hardly ever tabs.
FORMAT_NAMES = {"\t": "TSV", ";": say("format.semicolons"), "|": say("format.pipes"), ",": "CSV"}

_EXCEL_HINT = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t ]*[\r\n]', re.IGNORECASE)


def opens_as_a_table(document: Document) -> bool:
    """After Excel's hint or our own header, a name that looks like another format is only a name."""
    first_line = document.head.partition("\n")[0]
    return bool(_EXCEL_HINT.match(document.head)) or first_line in (",".join(HEADER), "\t".join(HEADER))


def read(document: Document, options: ReadOptions) -> Reading:
    limits.check_table_lines(document.data)
    hint = _EXCEL_HINT.match(document.head)
    separator = hint[1] if hint else max(FORMAT_NAMES, key=lambda separator: _fit(document, separator))
    left_out: Counter[str] = Counter()
    rows = split_rows(document.lines(), separator, left_out)
    if hint:
        next(row for row in rows if "".join(row[1]).strip())
    text = TableText(document.data, separator) if separator in FORMAT_NAMES else None
    return read_rows(rows, options, FORMAT_NAMES.get(separator, "CSV"), document.encoding, left_out, text)


def _fit(document: Document, separator: str) -> tuple[bool, float, float]:
    """How well a separator splits the first rows: into a known header, into even rows, into whole URLs."""
    rows: list[list[str]] = []
    with suppress(InputError):  # Quotes look broken with the wrong separator.
        for _, cells in sample_rows(islice(split_rows(document.lines(), separator, Counter()), 1000)):
            rows.append(cells)
    split = [cells for cells in rows if len(cells) > 1]
    if not split:
        return False, 0, separator == ","
    [(_, even_rows)] = Counter(map(len, split)).most_common(1)
    url_share = sum(is_url(cell) for cells in split for cell in cells) / sum(map(len, split))
    return any(map(names_both_ends, rows[:MAX_TITLE_ROWS])), even_rows, url_share
