"""Keeping a forked process away from the stores that were open when it was forked.

It inherits SQLite's record of their file locks, but not the locks. So even on a connection of its own it
holds none, and the next process to close the store deletes the write-ahead log from under it.
"""

import os
from pathlib import Path
from weakref import WeakKeyDictionary

from crawlviz.errors import InputError

open_stores: WeakKeyDictionary[object, Path] = WeakKeyDictionary()  # By who has each one open.
inherited: set[Path] = set()

if hasattr(os, "register_at_fork"):  # Windows doesn't fork.
    os.register_at_fork(after_in_child=lambda: inherited.update(open_stores.values()))


def refuse_inherited(store: Path) -> None:
    if store in inherited:
        raise InputError(
            f"This process was forked while {store} was open, so SQLite could lose what it writes there. "
            'Close the UrlManager before starting workers, or use multiprocessing\'s "spawn" method.'
        )
