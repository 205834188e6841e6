"""DOT's words: its tokens, its three kinds of id, and what a label shows."""

import re

from crawlviz.formats.networks.network import Malformed
from crawlviz.formats.networks.scanner import Scanner, decode_entities

# A comment begins with # only at the start of a line.
GAP = r"(?:(?:\A|[\r\n])[ \t]*+\#[^\r\n]*+|[ \t]++|\s|//[^\r\n]*+|/\*(?s:.*?)\*/)*+"
QUOTED = r'(?:[^"\\]++|\\(?s:.))*+'
_LETTER = r"[\w\x80-\U0010ffff]"
TOKEN = re.compile(
    rf"""{GAP}
    (?: (?P<keyword> (?ai:strict|graph|digraph|subgraph|node|edge) (?!{_LETTER}) )
      | (?P<word> -?(?:[0-9]++\.?+[0-9]*+|\.[0-9]++) (?!{_LETTER}) | {_LETTER}++ )
      | "(?P<quoted> {QUOTED} )"
      | (?P<mark> -> | -- | . )
      | (?P<end> \Z ) )""",
    re.VERBOSE,
)
_ANGLE_BRACKET = re.compile("[<>]")


class Html(str):
    """An id that was written between angle brackets."""


def read_id(scanner: Scanner) -> str:
    if scanner.kind == "word":
        if scanner.text.startswith(".", scanner.stop):  # Graphviz would make two nodes of "page.1".
            raise Malformed("a name with a dot must be in quotes")
        return scanner.advance()
    if scanner.kind == "quoted":
        parts = [scanner.advance()]
        while scanner.accept("+"):
            if scanner.kind != "quoted":
                raise scanner.unexpected("quoted text after '+'")
            parts.append(scanner.advance())
        return "".join(map(_unquote, parts))
    if scanner.value == "<":
        return _read_html(scanner)
    raise scanner.unexpected("a name (in quotes, unless it is a plain word or number)")


def label_text(label: str, node: str) -> str:
    """What Graphviz would draw for this node's label."""
    if isinstance(label, Html):
        spaced = re.sub(r"(?i)<(br|/td)\b[^<>]*>", " ", label)
        return " ".join(decode_entities(re.sub(r"<[^<>]*>", "", spaced)).split())
    if label.count("\\N") > 10:  # Each is a copy of the id, so a small file could fill the memory.
        raise Malformed("a label repeats \\N more than 10 times")
    escapes = {"N": node, "n": "\n", "l": "\n", "r": "\n", "\\": "\\"}
    return decode_entities(re.sub(r"\\(.)", lambda escape: escapes.get(escape[1], escape[0]), label))


def _unquote(text: str) -> str:
    """In an id a backslash only escapes a quote or continues a line. Even a pair of them stays a pair."""
    if "\\" not in text:
        return text
    escapes = {'"': '"', "\n": "", "\r\n": "", "\r": ""}
    return re.sub(r"(?s)\\(\r\n|.)", lambda escape: escapes.get(escape[1], escape[0]), text)


def _read_html(scanner: Scanner) -> Html:
    """Angle brackets nest, which a token's pattern can't follow."""
    depth = 0
    for bracket in _ANGLE_BRACKET.finditer(scanner.text, scanner.start):
        depth += 1 if bracket[0] == "<" else -1
        if depth == 0:
            inside = scanner.text[scanner.stop : bracket.start()]
            scanner.stop = bracket.end()
            scanner.advance()
            return Html(inside)
    raise Malformed("a '<' is never closed")
