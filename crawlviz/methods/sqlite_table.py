"""A row for each URL, with a pending/done flag, in a real SQLite file."""

import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from crawlviz.methods.method import StoresUrls

CREATE_URLS = """
    CREATE TABLE IF NOT EXISTS urls (
        id   INTEGER PRIMARY KEY,
        url  TEXT NOT NULL UNIQUE,
        done INTEGER NOT NULL DEFAULT 0
    )
"""
ADD_URL = "INSERT OR IGNORE INTO urls (url) VALUES (?)"
MARK_DONE = "UPDATE urls SET done = 1 WHERE url = ?"
URLS_A_STATEMENT = 500  # Old versions of SQLite take at most 999 parameters.


class SqliteTable(StoresUrls):
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="crawlviz-")
        self.path = Path(self._folder.name, "urls.sqlite")
        self._db = sqlite3.connect(self.path)
        # The file is thrown away after the run, so it needn't survive a power cut.
        self._db.execute("PRAGMA journal_mode = OFF")
        self._db.execute("PRAGMA synchronous = OFF")
        self._db.execute("PRAGMA cache_size = -32000")  # 32 MB. With the default 2 MB, the index thrashes.
        self._db.execute(CREATE_URLS)

    def check(self, url: str) -> bool:
        self.work += 1
        if self._db.execute(ADD_URL, (url,)).rowcount == 0:
            return True
        self._count_stored(url)
        return False

    def check_all(self, urls: Iterable[str]) -> list[bool]:
        """The answers of `check` for each URL in turn, with many rows to a statement."""
        answers: list[bool] = []
        for batch in _batches(urls):
            count = self._db.execute(ADD_URL + ", (?)" * (len(batch) - 1), batch).rowcount
            added = batch
            if count < len(batch):
                newest = self._db.execute("SELECT url FROM urls ORDER BY id DESC LIMIT ?", (count,))
                added = [url for (url,) in newest]
            self.work += len(batch)
            self._count_all_stored(added)
            seen_before = dict.fromkeys(added, False)  # A repeat within the batch finds its entry gone.
            answers += [seen_before.pop(url, True) for url in batch]
        return answers

    def mark_done(self, urls: Iterable[str]) -> None:
        for batch in _batches(urls):
            marks = ", ".join("?" * len(batch))
            self._db.execute(MARK_DONE.replace("= ?", f"IN ({marks})"), batch)

    def bytes_used(self) -> int:
        self._db.commit()
        return self.path.stat().st_size

    def close(self) -> None:
        self._db.close()
        self._folder.cleanup()


def _batches(urls: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter(urls)
    while batch := list(islice(remaining, URLS_A_STATEMENT)):
        yield batch
