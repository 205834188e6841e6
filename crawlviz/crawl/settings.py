"""What a user can choose about a crawl."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from crawlviz.crawl.orders import ORDERS
from crawlviz.errors import InputError, require_whole
from crawlviz.messages import say
from crawlviz.methods import METHODS, Kind, NoMemory, Sizes, UrlSet
from crawlviz.methods.formulas import MAX_HASHES, best_hashes, bits_for
from crawlviz.methods.hashing import MAX_SEED
from crawlviz.methods.stores.bit_array import MAX_BITS
from crawlviz.methods.stores.fingerprints import MD5_BITS

CHECK_POINTS = ("queue", "fetch")
MAX_FETCHES = 10_000_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of a run, named as the flags of `crawlviz run`. A size left as None is worked out."""

    order: str = "bfs"
    check_at: str = "queue"
    method: str = UrlSet.name
    bitmap_bits: int | None = None
    bloom_bits: int | None = None
    bloom_hashes: int | None = None
    md5_bits: int = MD5_BITS
    hash_seed: int = 0
    error_rate: float = 0.01
    max_fetches: int | None = None
    normalize: bool = False
    own_methods: tuple[Kind, ...] = ()  # Code, so never read from a file or written to one.

    def __post_init__(self) -> None:
        _require_one_of("order", self.order, ORDERS)
        _require_one_of("check_at", self.check_at, CHECK_POINTS)
        _require_one_of("method", self.method, self.drivers, "run.unknown_method")
        require_whole("md5_bits", self.md5_bits, 1, MD5_BITS)
        require_whole("hash_seed", self.hash_seed, 0, MAX_SEED)
        optional = {
            "bitmap_bits": MAX_BITS,
            "bloom_bits": MAX_BITS,
            "bloom_hashes": MAX_HASHES,
            "max_fetches": MAX_FETCHES,
        }
        for name, most in optional.items():
            if getattr(self, name) is not None:
                require_whole(name, getattr(self, name), 1, most)
        if not isinstance(self.normalize, bool):
            raise InputError(f"normalize must be true or false, not {self.normalize!r}.")
        if not isinstance(self.error_rate, float) or not 0 < self.error_rate < 1:
            raise InputError(f"error_rate must be above 0 and below 1, not {self.error_rate!r}.")

    def updated(self, changes: Mapping[str, Any]) -> "Settings":
        """These settings with `changes`, which may come straight from a file."""
        for name in changes:
            _require_one_of("A setting", name, self.as_data())
        return replace(self, **changes)

    def overridden(self, flags: Mapping[str, Any], stored: Mapping[str, Any] | None = None) -> "Settings":
        """A file's settings under a user's flags. An error rate asks for new sizes, so it drops the file's."""
        outdated = ("bitmap_bits", "bloom_bits", "bloom_hashes") if "error_rate" in flags else ()
        return self.updated({**(stored or {}), **dict.fromkeys(outdated), **flags})

    def as_data(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "own_methods"}

    def changed_from_default(self) -> dict[str, object]:
        return {name: value for name, value in self.as_data().items() if value != getattr(Settings, name)}

    def sizes(self, urls: int) -> Sizes:
        """The sizes of the methods for a crawl that can reach `urls` pages."""
        default_bits = bits_for(urls, self.error_rate)
        bloom_bits = self.bloom_bits or default_bits
        bitmap_bits = self.bitmap_bits or default_bits
        hashes = self.bloom_hashes or best_hashes(bloom_bits, urls)
        return Sizes(bitmap_bits, bloom_bits, hashes, self.md5_bits, self.hash_seed)

    @property
    def methods(self) -> dict[str, Kind]:
        """Those that watch the crawl."""
        return METHODS | {kind.name: kind for kind in self.own_methods}

    @property
    def drivers(self) -> dict[str, Kind]:
        return self.methods | {NoMemory.name: NoMemory}

    @property
    def driver(self) -> Kind:
        return self.drivers[self.method]

    def fetch_limit(self, pages: int) -> int | None:
        return self.max_fetches or self.driver.fetch_limit(pages)


def _require_one_of(
    name: str, value: object, choices: Collection[str], message: str = "run.not_one_of"
) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(say(message, name=name, choices=", ".join(choices), value=repr(value)))
