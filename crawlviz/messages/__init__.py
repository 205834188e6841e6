"""Whole sentences by id. The files in `en/` are the one catalogue, for Python and for the player.

| In a message        | Gives                                                                     |
|---------------------|---------------------------------------------------------------------------|
| `{name}`            | text as it is, a number with its digits grouped, or a list as "a, b and c" |
| `{name:style}`      | a number in one of `STYLES`                                               |
| `{name|# page|# pages}` | the form that suits the number, or a list's length, which `#` stands for |
"""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from babel.lists import format_list

from crawlviz.messages.numbers import LOCALE, format_bytes, format_count, format_number, format_rate

__all__ = ["catalogue", "format_bytes", "format_count", "format_number", "format_rate", "listed", "say"]

Value = str | float | Sequence[str]

PLACEHOLDER = re.compile(r"\{(\w+)(?::(\w+)|\|([^{}|]*)\|([^{}|]*))?\}")
STYLES: Mapping[str, Callable[[float], str]] = {
    "bytes": format_bytes,
    "percent": format_rate,
    "rough": format_count,
    "plain": str,
}


@cache
def catalogue() -> dict[str, str]:
    """Every message. Its id is its table and its key, such as `step.fetch`."""
    return {
        f"{table}.{key}": text
        for path in sorted((Path(__file__).parent / "en").glob("*.toml"))
        for table, messages in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for key, text in messages.items()
    }


def say(message_id: str, /, **values: Value) -> str:
    """
    >>> say("count.pages", count=1200)
    '1,200 pages'
    """

    def filled(placeholder: re.Match[str]) -> str:
        name, style, one, other = placeholder.groups()
        value = values[name]
        if one is not None:
            count = value if isinstance(value, int | float) else len(value)
            return (one if LOCALE.plural_form(count) == "one" else other).replace("#", format_number(count))
        if isinstance(value, int | float):
            return STYLES[style](value) if style else format_number(value)
        return value if isinstance(value, str) else listed(value)

    return PLACEHOLDER.sub(filled, catalogue()[message_id])


def listed(items: Sequence[str], most: int | None = None) -> str:
    """
    >>> listed("abc"), listed("abcde", most=3)
    ('a, b and c', 'a, b and 3 more')
    """
    if most and len(items) > most:
        items = [*items[: most - 1], say("count.more", count=len(items) - most + 1)]
    return format_list(items, locale=LOCALE)
