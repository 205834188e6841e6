"""Splitting lines of text into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from crawlviz.errors import InputError

Row = tuple[int, list[str]]
"""A line number and that line's cells, which may still have white space around them."""


def split_rows(lines: Iterator[str], separator: str, left_out: Counter[str]) -> Iterator[Row]:
    """Every row but the comments, which are counted in `left_out`.

    `csv.reader` alone can't tell the comment `#a,b` from the link `"#a",b`, and is slower than
    `str.split`, so it gets only the lines that have quotes.
    """
    dialect = csv.reader((), delimiter=separator, skipinitialspace=True, strict=True).dialect
    number = 0
    for line in lines:
        number += 1
        if line[:1] == "#" and not (number == 1 and _is_numbering_header(line, separator)):
            left_out["comment"] += 1
        elif '"' not in line:
            yield number, line.split(separator)
        else:
            reader = csv.reader(chain([line], lines), dialect)  # A quoted cell may go on for several lines.
            try:
                cells = next(reader)
            except csv.Error:
                mended = _mend(line, separator) if reader.line_num == 1 else None
                if mended is None:
                    raise InputError(
                        f"Line {number} has a quotation mark that is not closed at the end of its cell."
                    ) from None
                cells = mended
            yield number, cells
            number += reader.line_num - 1


def _is_numbering_header(line: str, separator: str) -> bool:
    """As in "#,Source,Target", where # names the column of row numbers."""
    cells = [cell for cell in line.split(separator) if cell.strip()]
    return cells[0] == "#" and len(cells) > 2


def _mend(line: str, separator: str) -> list[str] | None:
    """Allow spaces after a closing quote, and quotes that are only part of a name: `"Real" deals`."""
    trimmed = re.sub(rf'" +(?={re.escape(separator)}|[\r\n]|$)', '"', line)
    try:
        return next(csv.reader([trimmed], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        cells = line.split(separator)
        return None if any(cell.count('"') % 2 for cell in cells) else cells
