"""Refusing markup that no reader knows. The text readers would find "links" in any words."""

import re
from typing import NoReturn

from crawlviz.errors import InputError
from crawlviz.formats.document import Document
from crawlviz.formats.reading import ReadOptions

_MARKUP = re.compile(
    r"""(\s | (\#|//|Creator\ ).* | /\*[\s\S]*?\*/)*+        # after any comments:
        ( <(\?xml|!doctype|!--|html|graphml|gexf|\w+\ \w+=|\w+>\s*<)  # XML or HTML
        | (strict\ +)?(di)?graph\b[^,;|\t\n>]*\s*[{\[] )     # DOT or GML
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_markup(document: Document) -> bool:
    return bool(_MARKUP.match(document.head[:2000]))


def refuse(document: Document, options: ReadOptions) -> NoReturn:
    raise InputError("The file is markup or code, not a graph in a known format. Save the links as CSV.")
