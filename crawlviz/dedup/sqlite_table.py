"""A row for each URL, with a pending/done flag, in a real SQLite file."""

import sqlite3
import tempfile
from collections.abc import Iterable
from pathlib import Path

from crawlviz.dedup.method import StoresUrls

CREATE_URLS = """
    CREATE TABLE IF NOT EXISTS urls (
        id   INTEGER PRIMARY KEY,
        url  TEXT NOT NULL UNIQUE,
        done INTEGER NOT NULL DEFAULT 0
    )
"""
ADD_URL = "INSERT OR IGNORE INTO urls (url) VALUES (?)"
MARK_DONE = "UPDATE urls SET done = 1 WHERE url = ?"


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

    def mark_done(self, urls: Iterable[str]) -> None:
        self._db.executemany(MARK_DONE, zip(urls))

    def bytes_used(self) -> int:
        self._db.commit()
        return self.path.stat().st_size

    def close(self) -> None:
        self._db.close()
        self._folder.cleanup()
