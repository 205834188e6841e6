"""Cutting text into tokens, for GML and DOT."""

import html.entities
import re

from crawlviz.formats.network import Malformed
from crawlviz.formats.reading import excerpt

END = "end"


class Scanner:
    """Stands on one token at a time. The pattern's group that matched is its `kind`, and holds its `value`.

    The pattern skips what comes before a token, and always matches: at the last, with a group `end`.
    """

    def __init__(self, pattern: re.Pattern[str], text: str) -> None:
        self.text = text
        self.kind = self.value = ""
        self.start = self.stop = 0
        self._pattern = pattern
        self.advance()

    def advance(self) -> str:
        """Move to the next token, and return the value of the one just passed."""
        passed = self.value
        token = self._pattern.match(self.text, self.stop)
        assert token and token.lastgroup
        self.kind = token.lastgroup
        self.value, self.start, self.stop = token[self.kind], token.start(self.kind), token.end()
        return passed

    def accept(self, mark: str) -> bool:
        """Pass this punctuation mark if it is next."""
        if self.value != mark or self.kind != "mark":
            return False
        self.advance()
        return True

    def expect(self, mark: str) -> None:
        if not self.accept(mark):
            raise self.unexpected("mark", repr(mark))

    def unexpected(self, expected: str, mark: str = "") -> Malformed:
        if self.kind == END:
            return Malformed("cut_off_at_mark" if mark else "cut_off", mark=mark)
        if self.kind == "mark" and self.value == '"':
            return Malformed("open_quote")
        return Malformed(f"expected_{expected}", mark=mark, found=excerpt(self.value))

    @property
    def line(self) -> int:
        return 1 + max(self.text.count("\n", 0, self.start), self.text.count("\r", 0, self.start))


def decode_entities(text: str) -> str:
    """Only entities with a semicolon: `html.unescape` alone would make "©" of the URL "?a=1&copy=2"."""
    return re.sub(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w+);", _decode_entity, text)


def _decode_entity(entity: re.Match[str]) -> str:
    known = entity[1].startswith("#") or f"{entity[1]};" in html.entities.html5
    return html.unescape(entity[0]) if known else entity[0]
