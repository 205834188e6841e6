"""URLs as the lines of a real file. Each check reads it from the top."""

import operator
import os
import tempfile

from crawlviz.methods.method import StoresUrls


class TextFile(StoresUrls):
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lines = 0

    def check(self, url: str) -> bool:
        # UTF-8 never uses the byte FF, so it can stand for a line break inside a name.
        line = url.encode().replace(b"\n", b"\xff") + b"\n"
        self._file.seek(0)
        try:
            self.work += operator.indexOf(self._file, line) + 1
        except ValueError:
            self.work += self._lines
            self._file.write(line)
            self._lines += 1
            self._count_stored(url)
            return False
        return True

    def bytes_used(self) -> int:
        self._file.flush()
        return os.fstat(self._file.fileno()).st_size

    def close(self) -> None:
        self._file.close()
