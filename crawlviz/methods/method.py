"""What every way of remembering URLs has in common."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import Self


class Method(ABC):
    """Remembers URLs. It may take a new URL for a seen one, but never a seen one for new."""

    # URLs that were stored although a bit or bucket of theirs was taken. The other collisions are the
    # false positives, which a method can't count: to it they look like repeats.
    harmless_collisions = 0
    work = 0  # Comparisons, lines, bits or look-ups so far.

    @abstractmethod
    def check(self, url: str) -> bool:
        """Say whether `url` has been seen, and remember it."""

    @abstractmethod
    def bytes_used(self) -> int:
        """The bytes really taken, in memory or on disk."""

    @abstractmethod
    def payload_bytes(self) -> float:
        """The bytes that a textbook would count."""

    def check_all(self, urls: Iterable[str]) -> list[bool]:
        """The answers of `check` for each URL in turn."""
        return [self.check(url) for url in urls]

    def places(self, url: str) -> Sequence[Hashable]:
        """What stands for `url`. It is taken for seen exactly when all of these are stored."""
        return [url]

    def mark_done(self, urls: Iterable[str]) -> None:  # noqa: B027
        """Hear that these pages were fetched. Only the database keeps that."""

    def close(self) -> None:  # noqa: B027
        """Delete anything kept on disk."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class StoresUrls(Method):
    """A method that keeps whole URLs, and so is never wrong."""

    _utf8_bytes = 0
    _string_bytes = 0

    def _count_stored(self, url: str) -> None:
        utf8 = url.encode()
        self._utf8_bytes += len(utf8)
        # A fresh copy: SQLite's binding caches UTF-8 inside a non-ASCII string, which enlarges it.
        self._string_bytes += sys.getsizeof(utf8.decode())

    def _count_all_stored(self, urls: Sequence[str]) -> None:
        if all(map(str.isascii, urls)):  # Then a character is a byte, in UTF-8 and in memory.
            characters = sum(map(len, urls))
            self._utf8_bytes += characters
            self._string_bytes += characters + len(urls) * sys.getsizeof("")
        else:
            for url in urls:
                self._count_stored(url)

    def payload_bytes(self) -> float:
        return self._utf8_bytes


def bits_as_bytes(bits: int) -> float:
    """`bits / 8`, as a whole number when it is one."""
    return bits / 8 if bits % 8 else bits // 8
