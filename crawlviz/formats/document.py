"""Finding a file's encoding: the user's word, a byte order mark, UTF-8 if it fits, else a guess."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from crawlviz.errors import InputError
from crawlviz.formats.binary import refuse_binary

CHUNK_BYTES = 1 << 20
SAMPLE_BYTES = 1 << 15


@dataclass(frozen=True)
class Encoding:
    name: str
    codec: str
    guessed: bool = False


UTF_8 = Encoding("UTF-8", "utf-8")
WINDOWS_1252 = Encoding("Windows-1252", "cp1252", guessed=True)
# These two codecs are the supersets that files called GBK and Big5 really use.
GBK = Encoding("GBK", "gb18030", guessed=True)
BIG5 = Encoding("Big5", "cp950", guessed=True)

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
BYTE_ORDER_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): Encoding("UTF-32", "utf-32"),
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): Encoding("UTF-16", "utf-16"),
    (codecs.BOM_UTF8,): UTF_8,
}


def find_encoding(data: bytes, chosen: str | None) -> Encoding:
    """An encoding in which all of `data` decodes."""
    encoding = _named(chosen, data) if chosen else _marked(data) or _unmarked_utf_16(data)
    bad_byte = _first_bad_byte(data, encoding or UTF_8)
    if bad_byte is None:
        return encoding or UTF_8
    if encoding is None and (guess := _guess_legacy(data)):
        return guess
    encoding = encoding or UTF_8
    before = data[:bad_byte].decode(encoding.codec, "replace")
    line = 1 + max(before.count("\n"), before.count("\r"))
    raise InputError(
        f"Line {line} is not valid {encoding.name}. The file is damaged, or its encoding must be chosen."
    )


def _named(name: str, data: bytes) -> Encoding:
    try:
        codec = codecs.lookup(name).name
        b"test".decode(codec, "replace")  # Python also has codecs that aren't for text, such as "zip".
    except (LookupError, ValueError):
        codec = ""
    if codec in ("", "punycode", "unicode-escape", "raw-unicode-escape"):
        raise InputError(f"Unknown encoding {name!r}. Try UTF-8, UTF-16, Windows-1252, GBK or Big5.")
    if codec == "utf-16" and not _marked(data):
        codec = (_unmarked_utf_16(data) or Encoding(name, "utf-16-le")).codec
    return Encoding(name, {"gbk": GBK.codec, "gb2312": GBK.codec, "big5": BIG5.codec}.get(codec, codec))


def _marked(data: bytes) -> Encoding | None:
    return next((found for marks, found in BYTE_ORDER_MARKS.items() if data.startswith(marks)), None)


def _unmarked_utf_16(data: bytes) -> Encoding | None:
    """In UTF-16 each ASCII character has a zero byte, always on the same side."""
    sample = data[:SAMPLE_BYTES]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) <= max(4 * min(even, odd), len(sample) / 20):
        return None
    return Encoding("UTF-16", "utf-16-le" if odd > even else "utf-16-be", guessed=True)


def _first_bad_byte(data: bytes, encoding: Encoding) -> int | None:
    """Decodes in chunks, so as not to hold a second copy of the file."""
    if encoding.codec == UTF_8.codec and data.isascii():
        return None
    decoder = codecs.getincrementaldecoder(encoding.codec)()
    for start in range(0, len(data), CHUNK_BYTES):
        end = min(start + CHUNK_BYTES, len(data))
        try:
            decoder.decode(data[start:end], final=end == len(data))
        except UnicodeDecodeError as error:
            return end - len(error.object) + error.start
        except UnicodeError:
            return start
    return None


def _guess_legacy(data: bytes) -> Encoding | None:
    """The encoding in which the text looks most ordinary, or None for damaged UTF-8."""
    first = re.search(rb"[\x80-\xff]", data)
    start = max(0, first.start() - 1) if first else 0
    sample = data[start : start + SAMPLE_BYTES]

    as_utf_8 = sample.decode("utf-8", "replace")
    broken = as_utf_8.count("\ufffd")
    sound = sum(not character.isascii() for character in as_utf_8) - broken
    scores = {
        WINDOWS_1252: _western_score(sample.decode(WINDOWS_1252.codec, "replace")),
        GBK: _chinese_score(sample.decode(GBK.codec, "replace"), GBK),
        BIG5: _chinese_score(sample.decode(BIG5.codec, "replace"), BIG5),
    }
    if sound > 2 * broken:
        return None
    ranked = sorted(scores, key=lambda encoding: -scores[encoding])
    return next((encoding for encoding in ranked if _first_bad_byte(data, encoding) is None), None)


def _western_score(text: str) -> float:
    """Western text has an accent or two at a time. Chinese misread as Western has long runs of symbols."""
    runs = re.findall(r"[^\x00-\x7f]+", text)
    ordinary = [
        run for run in runs if len(run) <= 2 and all(c.isalpha() or c in "‘’“”„–—…€£©®™°«»\xa0" for c in run)
    ]
    return sum(map(len, ordinary)) / max(1, sum(map(len, runs)))


def _chinese_score(text: str, encoding: Encoding) -> float:
    """The share of characters in everyday use, which both standards keep in a block of their own."""
    characters = [character for character in text if not character.isascii()]
    score = 0.0
    for character in characters:
        simplified = b"\xb0\xa1" <= character.encode("gb2312", "ignore") <= b"\xd7\xf9"
        traditional = b"\xa4\x40" <= character.encode("big5", "ignore") <= b"\xc6\x7e"
        if character in "，。、：；！？（）《》「」" or (simplified if encoding is GBK else traditional):
            score += 1
        elif traditional:  # GBK can hold traditional text too, but seldom does.
            score += 0.7
    return score / max(1, len(characters))


HEAD_CHARACTERS = 1 << 16
BYTE_ORDER_MARK = "\ufeff"


class Document:
    """Nothing is decoded until text is asked for, so a binary format's reader can look at `data` first."""

    def __init__(self, data: bytes, chosen_encoding: str | None = None) -> None:
        self.data = data
        self._chosen_encoding = chosen_encoding

    @cached_property
    def encoding(self) -> Encoding:
        refuse_binary(self.data)
        return find_encoding(self.data, self._chosen_encoding)

    @cached_property
    def head(self) -> str:
        """The beginning of the text, trimmed and with LF line ends: enough to tell formats apart."""
        head = self._open().read(HEAD_CHARACTERS)
        if "\0" in head:
            raise InputError(f"The file is binary data, not {self.encoding.name} text: it holds zero bytes.")
        return head.lstrip(BYTE_ORDER_MARK).lstrip().replace("\r\n", "\n").replace("\r", "\n")

    def lines(self) -> Iterator[str]:
        """Each line with its own ending, decoded as it is needed."""
        stream = self._open()
        return chain([stream.readline().lstrip(BYTE_ORDER_MARK)], stream)

    def text(self) -> str:
        return self.data.decode(self.encoding.codec).lstrip(BYTE_ORDER_MARK)

    def _open(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding.codec, newline="")
