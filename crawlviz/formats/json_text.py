"""Parsing JSON strictly, with refusals that a person can act on."""

import json
import math
import re
from collections import Counter

from crawlviz.errors import InputError
from crawlviz.formats import limits
from crawlviz.formats.reading import excerpt

_SPACE = re.compile(r"\s*")


def without_fence(text: str) -> str:
    """Text copied from Markdown comes between lines of backticks."""
    fence = re.match(r"\s*```\w*", text)
    return text[fence.end() :].rstrip().removesuffix("```") if fence else text


def parse_json(text: str) -> list[object]:
    """The values in the text: one for JSON, and one for each line of JSON Lines."""
    # Parsing takes many times the file's size in memory, so what is far too large is refused before it.
    if text.count('",') > 2 * limits.MAX_LINKS:
        raise limits.too_many_links()
    text = without_fence(text)
    # Other tools write NaN in fields that we ignore. Our own file has no such fields.
    number = _finite if re.search(r'"format"\s*:\s*"crawlviz"', text) else float
    decoder = json.JSONDecoder(object_pairs_hook=_object, parse_float=number, parse_constant=number)
    values: list[object] = []
    end = 0
    try:
        while (start := _after_space(text, end)) < len(text):
            value, end = decoder.raw_decode(text, start)
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(_explain(error)) from None
    except RecursionError:
        raise limits.too_deep() from None
    except InputError:
        raise
    except ValueError:
        raise InputError("The JSON holds a number with too many digits.") from None
    _check_depth(values)
    return values


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Python would keep the last of two equal keys, and silently lose the first one's links."""
    result = dict(pairs)
    if len(result) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"The key {excerpt(key)} appears more than once in the same JSON object.")
    return result


def _finite(typed: str) -> float:
    number = float(typed)
    if not math.isfinite(number):
        raise InputError(f"The JSON holds {excerpt(typed)}, which is not a finite number.")
    return number


def _explain(error: json.JSONDecodeError) -> str:
    place = f"line {error.lineno}, column {error.colno}"
    if error.msg.startswith("Unterminated") or not error.doc[error.pos :].strip():
        return f"The JSON is cut off at {place}."
    cause = error.msg.removesuffix(" at")
    return f"The JSON is not valid at {place}: {cause[0].lower()}{cause[1:]}."


def _check_depth(level: list[object]) -> None:
    for _ in range(limits.MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) is list or type(child) is dict
        ]
    if level:
        raise limits.too_deep()
