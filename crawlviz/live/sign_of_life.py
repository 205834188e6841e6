"""Telling a slow worker from a dead one.

A time limit can't, and a process id may be given to another process. But the operating system drops a
file lock at the moment its process ends, however it ends. The lock here is SQLite's, on an empty file,
because that works alike on Linux, macOS and Windows, and between two workers in one process.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path


class SignOfLife:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._lock.execute("PRAGMA journal_mode = OFF")
        self._lock.execute("BEGIN EXCLUSIVE")

    def end(self) -> None:
        self._lock.close()
        remove_sign(self._path)


def is_alive(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=0)) as probe:
            probe.execute("PRAGMA schema_version")
    except sqlite3.OperationalError:  # Locked, gone, or not ours to read.
        return path.exists()
    return False


def remove_sign(path: Path) -> None:
    with suppress(OSError):  # Windows refuses while another worker is looking. An unlocked file is harmless.
        path.unlink()
