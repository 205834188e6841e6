"""The store: the SQLite file that holds a real crawl. Users keep these, so a new layout needs a new version."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crawlviz.errors import InputError

APPLICATION_ID = int.from_bytes(b"crvz")
VERSION = 1
ADD_URL = "INSERT OR IGNORE INTO urls (url) VALUES (?)"
_BUSY_SECONDS = 60

_LAYOUT = [
    "CREATE TABLE urls (id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, done INTEGER NOT NULL DEFAULT 0)",
    "CREATE INDEX pending ON urls (id) WHERE done = 0",
    """CREATE TABLE links (
        source   INTEGER NOT NULL REFERENCES urls,
        position INTEGER NOT NULL,
        target   INTEGER NOT NULL REFERENCES urls,
        PRIMARY KEY (source, position)
    ) WITHOUT ROWID""",
    "CREATE TABLE workers (name TEXT PRIMARY KEY)",
    "CREATE TABLE taken (id INTEGER PRIMARY KEY REFERENCES urls, worker TEXT NOT NULL REFERENCES workers)",
    # Only a capture fills these two.
    "CREATE TABLE site (typed TEXT NOT NULL, start TEXT NOT NULL)",
    """CREATE TABLE visits (
        url         TEXT PRIMARY KEY,
        failure     TEXT,
        redirect    TEXT,
        off_site    INTEGER NOT NULL,
        disallowed  INTEGER NOT NULL,
        has_scripts INTEGER NOT NULL
    )""",
    "CREATE INDEX redirects ON visits (redirect) WHERE redirect IS NOT NULL",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
]


def open_store(path: Path) -> sqlite3.Connection:
    """Open the store, or make it. Any other file is refused and left as it is."""
    with errors_explained(path):
        # An absolute path, or SQLite would read ":memory:" as a store that does not survive.
        db = sqlite3.connect(path.absolute(), timeout=_BUSY_SECONDS, isolation_level=None)
        try:
            with transaction(db):
                _check_or_create(db, path)
            _use_write_ahead_log(db)
        except BaseException:
            db.close()
            raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing. The write lock comes first, so that no other process acts on what is read here."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def errors_explained(path: Path) -> Iterator[None]:
    """A full disk or a damaged file is the user's to mend. A `ProgrammingError` is not."""
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        raise InputError(f"Can't use {path} as a store: {error}.") from None


def _check_or_create(db: sqlite3.Connection, path: Path) -> None:
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    (changes,) = db.execute("PRAGMA schema_version").fetchone()
    # SQLite takes a file of one byte for an empty one.
    if application == version == changes == 0 and path.stat().st_size != 1:
        for statement in _LAYOUT:
            db.execute(statement)
    elif application != APPLICATION_ID:
        raise InputError(f"{path} is not a crawlviz store. Name a new file.")
    elif version > VERSION:
        raise InputError(
            f"{path} is a version {version} store, and this crawlviz reads up to version {VERSION}."
        )


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    """With the log a commit needn't wait for the disk. A power cut may undo the last ones, but never half of one."""
    give_up_at = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:  # SQLite doesn't wait its turn for this one statement.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up_at:
                raise
            time.sleep(0.01)
    db.execute("PRAGMA synchronous = NORMAL")
