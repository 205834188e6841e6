"""File locks, which tell a slow worker from a dead one, and which a fork doesn't copy.

The operating system drops a lock at the moment its process ends, however it ends. A worker's lock is SQLite's,
on an empty file, because that works alike on Linux, macOS and Windows, and between two workers in one process.
"""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from crawlviz.errors import InputError

open_stores: WeakKeyDictionary[object, Path] = WeakKeyDictionary()  # By who has each one open.
inherited: set[Path] = set()

if hasattr(os, "register_at_fork"):  # Windows doesn't fork.
    os.register_at_fork(after_in_child=lambda: inherited.update(open_stores.values()))


class WorkerLock:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._lock.execute("PRAGMA journal_mode = OFF")
        self._lock.execute("BEGIN EXCLUSIVE")

    def release(self) -> None:
        self._lock.close()
        remove_lock(self._path)


def is_held(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=0)) as probe:
            probe.execute("PRAGMA schema_version")
    except sqlite3.OperationalError:  # Locked, gone, or not ours to read.
        return path.exists()
    return False


def remove_lock(path: Path) -> None:
    with suppress(OSError):  # Windows refuses while another worker is looking. An unlocked file is harmless.
        path.unlink()


def refuse_inherited(store: Path) -> None:
    """A forked process only thinks it holds SQLite's locks, so another could delete the log from under it."""
    if store in inherited:
        raise InputError(
            f"This process was forked while {store} was open, so SQLite could lose what it writes there. "
            'Close the UrlManager before starting workers, or use multiprocessing\'s "spawn" method.'
        )
