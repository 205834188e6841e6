"""What a cell looks like, and keeping a spreadsheet from running one."""

import re

_URL = re.compile(r"\s*([a-z][a-z0-9+.-]{0,30}://|/|www\.)", re.IGNORECASE)
_NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?\s*%?\s*", re.IGNORECASE)
# Several links, as Scrapy, advertools and pandas put them in one cell.
_LIST = re.compile(r"\['.*'\]$|https?://\S+?(,|@@|\s)\s*https?://")

# A spreadsheet runs a cell that starts with one of = + - @, unless an apostrophe comes first.
# A name that already looks guarded gets one more apostrophe, so that reading can always take one off.
_FORMULA = re.compile(r"'*[-=+@]|'+source\Z")
_GUARDED = re.compile(r"'+([-=+@]|source\Z)")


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
