"""A folder that keeps someone's last few captures, so that a new one never costs them the one before."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crawlviz.errors import InputError
from crawlviz.live.capture.report import Report, read_report

KEPT = 3


class Shelf:
    """Each capture has a number, and a folder of that name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def reports(self) -> dict[int, Report]:
        """Newest first."""
        found = {number: self._report(number) for number in self._numbers()}
        return {number: report for number, report in found.items() if report}

    @contextmanager
    def store_for(self, number: int | None) -> Iterator[Path]:
        """The store of a capture, or of a new one. The oldest goes only once a new one has a page."""
        number = number or max(self._numbers(), default=0) + 1
        store = self._store(number)
        store.parent.mkdir(exist_ok=True)
        try:
            yield store
        finally:
            if self._report(number):
                for old in list(self.reports())[KEPT:]:
                    self.discard(old)
            else:
                self.discard(number)

    def discard(self, number: int) -> None:
        shutil.rmtree(self._store(number).parent, ignore_errors=True)

    def _report(self, number: int) -> Report | None:
        try:
            return read_report(self._store(number))
        except (InputError, OSError):
            if self._store(number).exists():
                raise
            return None  # Another tab, or the run that was just stopped, has discarded it.

    def _numbers(self) -> list[int]:
        return sorted((int(path.name) for path in self._folder.glob("[0-9]*")), reverse=True)

    def _store(self, number: int) -> Path:
        return self._folder / str(number) / "capture.sqlite"
