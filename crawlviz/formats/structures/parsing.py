"""Telling JSON, JSON Lines and Python apart, and parsing each."""

import re
from dataclasses import replace

from crawlviz.errors import InputError
from crawlviz.formats.document import Document
from crawlviz.formats.json_text import parse_json
from crawlviz.formats.reading import Reading, ReadOptions
from crawlviz.formats.structures.python_literal import parse_python
from crawlviz.formats.structures.shapes import read_value

_PREAMBLE = r'(?:```\w*|#.*|//.*|"""(?s:.*?)"""\n|(?:import \w|from \S+ import ).*|\s)*+'
# A bracket is not enough: a table may begin with "[draft]" or "{id}".
_JSON = re.compile(_PREAMBLE + r"""(\{\s*(["'}/#]|\w+\s*:|$)|\[\s*(["'{\[\]]|$)|\[\d+, ?\d+\]\n)""")
_PYTHON = re.compile(
    _PREAMBLE
    + r"""(((const|let|var) )?[\w.]+ *(:[\w\[\], ]+)?= *[{\[]|\{\s*(['#]|\w+\s*:)|\[\s*(\(|\[')"""
    + r"""|defaultdict\([^,\n]+,\s*\{|\((\d+|['"][^'"\n]*['"]),.*\),?\n)"""
)


def is_python(document: Document) -> bool:
    return bool(_PYTHON.match(document.head))


def is_json(document: Document) -> bool:
    return bool(_JSON.match(document.head))


def read_python(document: Document, options: ReadOptions) -> Reading:
    value, notes = parse_python(document.text())
    reading = read_value(value, "Python", document, options)
    return replace(reading, notes=(*reading.notes, *notes))


def read_json(document: Document, options: ReadOptions) -> Reading:
    try:
        values = parse_json(document.text())
    except InputError as json_error:
        try:  # Python with double quotes looks like JSON, up to its first comment or trailing comma.
            value, notes = parse_python(document.text())
        except InputError:
            raise json_error from None
        if notes:
            raise
        return read_value(value, "Python", document, options)
    if len(values) == 1:
        return read_value(values[0], "JSON", document, options)
    return read_value(values, "JSON Lines", document, options)
