"""The Type column, which says whether a row is no link, one link or two."""

from collections.abc import Sequence
from functools import lru_cache

from crawlviz.formats.tables import headers
from crawlviz.formats.tables.layout import Layout

# Screaming Frog lists everything that a page refers to. A crawl follows only hyperlinks and redirects.
HYPERLINKS = {"hyperlink", "href", "ahref", "hreflink"}
HYPERLINKS |= {"hipervínculo", "hyperlien", "lienhypertexte", "collegamentoipertestuale"}
REDIRECT_WORDS = ("redirec", "metarefresh", "weiterleitung", "umleitung", "reindirizz")
ASSETS = {"image", "img", "css", "js", "javascript", "htmlcanonical", "htmlhreflang", "font", "iframe"}
SCREAMING_FROG_COLUMNS = ("destination", "alttext", "ziel", "destino", "destinazione")


class LinkTypes:
    """Reads the Type column of a site audit or a Gephi table. Other tools' types don't matter."""

    def __init__(self, layout: Layout, body: Sequence[Sequence[str]]) -> None:
        matches = headers.best_match(layout.header, headers.TYPE_NAMES)
        self.column = next((c for c in matches if c not in (layout.source, layout.target)), None)
        types = {_plain(self.type_of(cells)) for cells in body}
        self.is_screaming_frog = bool(
            types & (HYPERLINKS | ASSETS) and headers.best_match(layout.header, SCREAMING_FROG_COLUMNS)
        )
        # "image" alone proves nothing: in a list of backlinks, it is a link whose anchor is an image.
        self._lists_assets = self.is_screaming_frog or bool(
            types & HYPERLINKS and headers.best_match(layout.header, ["anchor"])
        )

    def type_of(self, cells: Sequence[str]) -> str:
        return cells[self.column].strip() if self.column is not None and self.column < len(cells) else ""

    def is_link(self, link_type: str) -> bool:
        if not self._lists_assets:
            return True
        name = _plain(link_type)
        return name in HYPERLINKS or name in ("", "link") or any(word in name for word in REDIRECT_WORDS)

    def goes_both_ways(self, link_type: str) -> bool:
        return _plain(link_type) in ("undirected", "mutual")


# A million rows have a handful of types between them.
_plain = lru_cache(maxsize=256)(headers.plain)
