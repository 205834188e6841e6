"""Ways of remembering URLs. To add one, write its file and give it a line in `METHODS`."""

from collections.abc import Callable
from dataclasses import dataclass

from crawlviz.methods.bitmap import Bitmap
from crawlviz.methods.bloom import BloomFilter
from crawlviz.methods.hash_table import HashTable
from crawlviz.methods.md5_set import Md5Set
from crawlviz.methods.method import Method
from crawlviz.methods.no_memory import NoMemory
from crawlviz.methods.sqlite_table import SqliteTable
from crawlviz.methods.text_file import TextFile
from crawlviz.methods.url_list import UrlList
from crawlviz.methods.url_set import UrlSet

NO_DEDUP = "none"
MAX_SCANNED_URLS = 5_000


@dataclass(frozen=True)
class Sizes:
    """Everything that a method can be made from."""

    bitmap_bits: int
    bloom_bits: int
    bloom_hashes: int
    md5_bits: int
    hash_seed: int


@dataclass(frozen=True)
class MethodKind:
    title: str
    make: Callable[[Sizes], Method]
    work_unit: str
    exact: bool = True
    scans: bool = False
    survives_restart: bool = False  # Whether what it keeps is on disk.
    sharing: str = "no"  # Whether workers in other processes can use the same store.

    def why_not_run(self, urls: int) -> str | None:
        if self.scans and urls > MAX_SCANNED_URLS:
            return f"it scans every URL at each check, so it takes at most {MAX_SCANNED_URLS:,} URLs, not {urls:,}"
        return None


METHODS = {
    "list": MethodKind("List", lambda _: UrlList(), "comparisons", scans=True),
    "file": MethodKind(
        "Text file",
        lambda _: TextFile(),
        "lines read",
        scans=True,
        survives_restart=True,
        sharing="with a lock",
    ),
    "set": MethodKind("Set", lambda _: UrlSet(), "look-ups"),
    "hashtable": MethodKind("Hash table", lambda s: HashTable(s.hash_seed), "comparisons"),
    "md5": MethodKind("MD5", lambda s: Md5Set(s.md5_bits), "look-ups", exact=False),
    "sqlite": MethodKind(
        "SQLite", lambda _: SqliteTable(), "queries", survives_restart=True, sharing="on one machine"
    ),
    "bitmap": MethodKind("Bitmap", lambda s: Bitmap(s.bitmap_bits, s.hash_seed), "bits read", exact=False),
    "bloom": MethodKind(
        "Bloom filter",
        lambda s: BloomFilter(s.bloom_bits, s.bloom_hashes, s.hash_seed),
        "bits read",
        exact=False,
    ),
}
DRIVERS = {**METHODS, NO_DEDUP: MethodKind("No dedup", lambda _: NoMemory(), "checks")}
