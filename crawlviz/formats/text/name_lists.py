"""A typed list of names, such as `about, "Tea, green", https://example.com/list,all`."""

import re

from crawlviz.errors import InputError
from crawlviz.formats.reading import excerpt
from crawlviz.formats.tables.cells import is_url
from crawlviz.formats.text.lines import QUOTED, unquoted

_ITEM = re.compile(rf"\s*+(?:{QUOTED}|'[^']*+')\s*+(?=[,，\t]|$)|[^,，\t]+")
_NEEDS_QUOTES = re.compile(r'\A"|[\[\]{}|;]|:\s')


def split_names(text: str, line: int) -> list[str]:
    names: list[str] = []
    for item in _items(without_brackets(text.strip())):
        if re.fullmatch(QUOTED, item):
            names.append(unquoted(item))
        elif re.fullmatch(r"'[^']*'", item):
            names.append(item[1:-1])
        elif all(map(is_url, item.split())):
            names += item.split()
        elif _NEEDS_QUOTES.search(item):
            raise InputError(
                f"Line {line}: can't read {excerpt(item)}. If it is one name, put quotation marks around it."
            )
        else:
            names.append(item)
    if not all(map(str.strip, names)):
        raise InputError(f"Line {line} has an empty name.")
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
