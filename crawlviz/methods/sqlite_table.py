"""A row for each URL, with a pending/done flag, in a real SQLite file."""

from crawlviz.methods.stores.database import Database


class SqliteTable(Database):
    name = "sqlite"
    schema = """
    CREATE TABLE IF NOT EXISTS urls (
        id   INTEGER PRIMARY KEY,
        url  TEXT NOT NULL UNIQUE,
        done INTEGER NOT NULL DEFAULT 0
    )
"""

    def check(self, url: str) -> bool:
        added = self.db.execute("INSERT OR IGNORE INTO urls (url) VALUES (?)", (url,)).rowcount
        return added == 0
