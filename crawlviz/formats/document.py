"""A file's bytes, and views of them as text."""

import io
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from crawlviz.errors import InputError
from crawlviz.formats.binary import refuse_binary
from crawlviz.formats.encoding import Encoding, find_encoding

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
