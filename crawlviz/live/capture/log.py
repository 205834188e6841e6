"""What a capture keeps in its store, beside the URL manager's tables."""

from dataclasses import astuple, dataclass
from pathlib import Path

from crawlviz.errors import InputError
from crawlviz.live.capture.limits import MAX_REDIRECTS
from crawlviz.live.store import ADD_URL, open_store, transaction


@dataclass(frozen=True)
class Visit:
    """What came of requesting one URL, apart from its links."""

    url: str
    failure: str | None = None
    redirect: str | None = None
    off_site: int = 0
    disallowed: int = 0
    has_scripts: bool = False


class CaptureLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._db = open_store(path)

    def close(self) -> None:
        self._db.close()

    def start_for(self, typed: str) -> str | None:
        """The start page, or None if the capture has not begun. A store of any other crawl is refused."""
        site = self._db.execute("SELECT typed, start FROM urls LEFT JOIN site LIMIT 1").fetchone()
        if site is None:
            return None
        if typed not in site:
            owner = f"a capture of {site[0]!r}" if site[0] else "a crawl that is not a capture"
            raise InputError(f"{self._path} belongs to {owner}. Name a new store for {typed!r}.")
        return str(site[1])

    def begin(self, typed: str, start: str) -> None:
        with transaction(self._db):
            if self.start_for(typed) is None:  # Another process may have been quicker.
                self._db.execute("INSERT INTO site VALUES (?, ?)", (typed, start))
                self._db.execute(ADD_URL, (start,))

    def record(self, visit: Visit) -> None:
        """A visit counts only once its URL is done. After a crash before that, the next visit replaces it."""
        self._db.execute("INSERT OR REPLACE INTO visits VALUES (?, ?, ?, ?, ?, ?)", astuple(visit))

    def number_of(self, url: str) -> int:
        """URLs are numbered from 1 as they are found, and are requested in that order."""
        return int(self._db.execute("SELECT id FROM urls WHERE url = ?", (url,)).fetchone()[0])

    def first_pending(self) -> int | None:
        """The number of the oldest URL that is not done."""
        number: int | None = self._db.execute("SELECT min(id) FROM urls WHERE done = 0").fetchone()[0]
        return number

    def urls_found(self) -> int:
        return int(self._db.execute("SELECT max(id) FROM urls").fetchone()[0] or 0)

    def redirects_before(self, url: str) -> int:
        """How many redirects in a row led here."""
        chain = [url]
        query = "SELECT url FROM visits WHERE redirect = ? ORDER BY rowid LIMIT 1"
        while len(chain) <= MAX_REDIRECTS:
            row = self._db.execute(query, (chain[-1],)).fetchone()
            if row is None or row[0] in chain:
                break
            chain.append(row[0])
        return len(chain) - 1

    def contents(self) -> tuple[dict[str, list[str]], list[Visit]]:
        """Every page with its links, and the visits, both in the order found."""
        with transaction(self._db):
            urls = dict(self._db.execute("SELECT id, url FROM urls ORDER BY id"))
            pages: dict[str, list[str]] = {url: [] for url in urls.values()}
            for source, target in self._db.execute(
                "SELECT source, target FROM links ORDER BY source, position"
            ):
                pages[urls[source]].append(urls[target])
            rows = self._db.execute(
                "SELECT visits.* FROM visits JOIN urls USING (url) WHERE done ORDER BY id"
            )
            return pages, [Visit(*row) for row in rows]
