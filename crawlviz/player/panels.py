"""What each method's panel shows. Lists here have an entry for each recorded first check, in order."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from crawlviz.crawl.run import Run
from crawlviz.methods import METHODS
from crawlviz.methods.bloom import BloomFilter
from crawlviz.methods.formulas import false_positive_chance
from crawlviz.methods.hash_table import FIRST_BUCKETS
from crawlviz.methods.hashing import first_position
from crawlviz.methods.md5_set import Md5Set
from crawlviz.methods.method import Method

MAX_BITS_DRAWN = 640
DENSITY_CELLS = 192  # A larger array is drawn as a density map of this many cells.


def panel_data(run: Run, name: str, checked_at: Mapping[str, int], names: Sequence[str]) -> dict[str, Any]:
    kind = METHODS[name]
    about = {"title": kind.title, "exact": kind.exact, "workUnit": kind.work_unit}
    if name in run.not_run:
        return {**about, "notRun": run.not_run[name]}
    watch = run.watches[name]
    # Index i is the state after i first checks. The extra one is the end of the whole run.
    used, payload, collisions, false_positives = zip(*watch.history, watch.total, strict=True)
    with kind.make(run.sizes) as method:
        insides = _insides(run, name, method, list(checked_at))
        if isinstance(method, BloomFilter):
            unchecked = ((page, url) for page, url in enumerate(names) if url not in checked_at)
            insides["otherPlaces"] = {page: method.places(url) for page, url in unchecked}
    return {
        **about,
        "bytes": used,
        "payloadBytes": payload,
        "collisions": collisions,
        "falsePositives": false_positives,
        "mistakes": [checked_at[url] for url in watch.refused if url in checked_at],
        "pagesLost": len(run.losses[name]),
        "work": watch.work if kind.scans or name == "hashtable" else None,
        **insides,
    }


def _insides(run: Run, name: str, method: Method, urls: Sequence[str]) -> dict[str, Any]:
    if isinstance(method, BloomFilter):
        return _bit_array(method, urls, run.outcome.checked)
    if isinstance(method, Md5Set):
        prints = [method.fingerprint(url) for url in urls]
        digits = (run.sizes.md5_bits + 3) // 4
        return {
            "bits": run.sizes.md5_bits,
            "fingerprints": [fingerprint.hex()[-digits:] for fingerprint in prints],
            "owners": _first_holders(prints),
        }
    if name == "hashtable":
        sizes = [FIRST_BUCKETS]
        while sizes[-1] < len(urls):
            sizes.append(2 * sizes[-1])
        seed = run.sizes.hash_seed
        return {
            "tables": [
                {"size": n, "buckets": [first_position(url, n, seed) for url in urls[:n]]} for n in sizes
            ]
        }
    return {}


def _bit_array(bloom: BloomFilter, urls: Sequence[str], all_urls: Sequence[str]) -> dict[str, Any]:
    bits, hashes = bloom.bits, bloom.hashes
    places = [bloom.places(url) for url in urls]
    flat = [bit for bits_of_url in places for bit in bits_of_url]
    owners = [at // hashes for at in _first_holders(flat)]
    newly_set = (
        len({bit for j, bit in enumerate(own) if owners[i * hashes + j] == i}) for i, own in enumerate(places)
    )
    cells = bits if bits <= MAX_BITS_DRAWN else DENSITY_CELLS
    bloom.check_all(all_urls)
    final_cells = _bits_set_by_cell(bloom, cells)
    bits_set = [0, *accumulate(newly_set), sum(final_cells)]
    return {
        "bits": bits,
        "hashes": hashes,
        "places": flat,
        "owners": owners,  # For each of `places`, the first check that set that bit.
        "bitsSet": bits_set,
        "chance": [float(f"{false_positive_chance(count, bits, hashes):.3g}") for count in bits_set],
        "finalCells": final_cells,
    }


def _first_holders(items: Sequence[Hashable]) -> list[int]:
    """For each item, the index at which it first appears."""
    first: dict[Hashable, int] = {}
    return [first.setdefault(item, i) for i, item in enumerate(items)]


def _bits_set_by_cell(bloom: BloomFilter, cells: int) -> list[int]:
    packed = np.frombuffer(bloom.array, np.uint8)
    used = np.flatnonzero(packed)  # Unpacking only these keeps a huge, empty array cheap.
    rows, offsets = np.nonzero(np.unpackbits(packed[used]).reshape(-1, 8))
    counts: list[int] = np.bincount(
        (used[rows] * 8 + offsets) * cells // bloom.bits, minlength=cells
    ).tolist()
    return counts
