"""From two of URL count, error rate and memory to a Bloom filter, and what the other methods would need."""

import math
from dataclasses import dataclass, replace

from crawlviz.errors import InputError
from crawlviz.messages import format_bytes
from crawlviz.methods import METHODS, Sizes
from crawlviz.methods.formulas import best_hashes, bits_for
from crawlviz.methods.stores.fingerprints import MD5_BITS
from crawlviz.sizing.projections import (
    bit_array,
    projected_bytes,
    projected_error_rate,
    projected_false_positives,
    projected_payload_bytes,
)

USUAL_URL_LENGTH = 50
MAX_URL_LENGTH = 10_000
MAX_URLS = 10**13
# A plan allocates nothing and is often for another machine, so the limit is a large server's memory.
MAX_ARRAY_BYTES = 10**12
SCALES = tuple(10**power for power in range(3, 11))
OVERRUNS = (1, 2, 10)


@dataclass(frozen=True)
class Projection:
    bytes: int
    payload_bytes: float
    error_rate: float  # For the next new URL, once all the others are in.
    expected_false_positives: float


@dataclass(frozen=True)
class Plan:
    urls: int
    bits: int
    hashes: int
    url_length: int
    asked_error_rate: float | None = None
    asked_memory: int | None = None

    @property
    def sizes(self) -> Sizes:
        """The bitmap gets the Bloom filter's bits, so that the two compare fairly."""
        return Sizes(self.bits, self.bits, self.hashes, MD5_BITS, hash_seed=0)

    def project(self, method: str) -> Projection:
        return Projection(
            projected_bytes(method, self.urls, self.url_length, self.sizes),
            projected_payload_bytes(method, self.urls, self.url_length, self.sizes),
            projected_error_rate(method, self.urls, self.sizes),
            projected_false_positives(method, self.urls, self.sizes),
        )

    def overrun(self, times: int) -> "Plan":
        """The same filter, when `times` as many URLs come as it was sized for."""
        return replace(self, urls=self.urls * times)

    def resized(self, urls: int) -> "Plan":
        """A filter for another number of URLs, with as many bits for each, and so the same error rate."""
        return Plan(urls, math.ceil(self.bits * urls / self.urls), self.hashes, self.url_length)

    def as_data(self) -> dict[str, object]:
        methods = {}
        for name in METHODS:
            array = bit_array(name, self.sizes)
            shape = {"bits": array[0], "hashes": array[1]} if array else {}
            methods[name] = shape | vars(self.project(name))
        return {"urls": self.urls, "url_length": self.url_length, "methods": methods}


def make_plan(
    urls: int | None = None,
    error_rate: float | None = None,
    memory: int | None = None,
    url_length: int = USUAL_URL_LENGTH,
) -> Plan:
    """The plan for exactly two of `urls`, `error_rate` and `memory`, which is in bytes.

    >>> plan = make_plan(urls=1000, error_rate=0.01)
    >>> plan.bits, plan.hashes
    (9586, 7)
    """
    _refuse_senseless(urls, error_rate, memory, url_length)
    match urls, error_rate, memory:
        case int(count), float(rate), None:
            bits = bits_for(count, rate)
        case int(count), None, int(size):
            bits = size * 8
        case None, float(rate), int(size):
            bits = size * 8
            count = _urls_held(bits, rate)
        case _:
            raise InputError("Give exactly two of the URL count, the error rate and the memory.")
    if bits > MAX_ARRAY_BYTES * 8:
        raise InputError(
            f"A bit array of {format_bytes(bits / 8)} is larger than memory: "
            f"a plan allows one machine {format_bytes(MAX_ARRAY_BYTES)}."
        )
    if count > MAX_URLS:
        raise InputError(f"The URL count can be at most {MAX_URLS:,}, and this plan has {count:,}.")
    return Plan(count, bits, best_hashes(bits, count), url_length, error_rate, memory)


def _urls_held(bits: int, error_rate: float) -> int:
    """`bits_for`, turned round."""
    urls = math.floor(bits * math.log(2) ** 2 / -math.log(error_rate))
    if urls < 1:
        raise InputError(f"A memory of {format_bytes(bits / 8)} is too small for one URL at that error rate.")
    return urls


def _refuse_senseless(
    urls: int | None, error_rate: float | None, memory: int | None, url_length: int
) -> None:
    if urls is not None and urls < 1:
        raise InputError(f"The number of URLs must be at least 1, not {urls:,}.")
    if error_rate is not None and not 0 < error_rate < 1:
        raise InputError(f"The error rate must be above 0 and below 1 (100%), not {error_rate:g}.")
    if memory is not None and memory < 1:
        raise InputError(f"The memory must be at least 1 byte, not {memory:,}.")
    if not 1 <= url_length <= MAX_URL_LENGTH:
        raise InputError(f"The URL length must be from 1 to {MAX_URL_LENGTH:,}, not {url_length:,}.")
