"""Where visitors' work lies on the server's disk, and for how long: `<visitor>/<a tab, or captures>/`."""

import hashlib
import os
import shutil
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import platformdirs

DAYS_KEPT = 30
MAX_BYTES = 2_000_000_000
MAX_VISITOR_BYTES = 500_000_000
_LEAST_BYTES = 100_000  # What any folder counts as, which bounds their number too.
_VISITOR = "[0-9a-f]" * 64  # Whatever else lies in the operator's folder is not ours to delete.


def visitor_folder(secret: str) -> Path:
    """Hashed, so that any cookie makes a safe name, and no name gives a cookie away."""
    return _root() / hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def use(folder: Path) -> None:
    """Make a folder of a visitor's if it is missing, and count it as just used."""
    for each in (_root(), folder.parent, folder):
        each.mkdir(0o700, parents=True, exist_ok=True)
    os.utime(folder)


def make_room(spared: Path) -> None:
    """Delete what is too old, and then what was used longest ago until the rest is within the limits."""
    used = {}
    for folder in _root().glob(f"{_VISITOR}/*"):
        with suppress(OSError):  # Another server may be deleting it.
            used[folder] = folder.stat().st_mtime, [file.stat() for file in folder.rglob("*")]
    taken: Counter[Path] = Counter()
    counted: set[int] = set()  # Tabs share a graph through hard links.
    for folder, (when, files) in sorted(used.items(), key=lambda item: -item[1][0]):
        size = max(_LEAST_BYTES, sum(file.st_size for file in files if file.st_ino not in counted))
        visitor, everyone = folder.parents[:2]
        fits = taken[visitor] + size <= MAX_VISITOR_BYTES and taken[everyone] + size <= MAX_BYTES
        if folder == spared or (fits and time.time() - when < DAYS_KEPT * 86_400):
            taken.update({visitor: size, everyone: size})
            counted.update(file.st_ino for file in files)
        else:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                visitor.rmdir()


def _root() -> Path:
    moved = os.environ.get("CRAWLVIZ_WORK_FOLDER")
    return Path(moved) if moved else platformdirs.user_data_path("crawlviz", appauthor=False) / "work"
