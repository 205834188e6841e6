"""What a measurement may take, and why a method is not run."""

import math
import os
import re
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from crawlviz.messages import format_bytes
from crawlviz.methods import METHODS, Sizes
from crawlviz.methods.method import MAX_SCANNED_URLS
from crawlviz.methods.stores.bit_array import MAX_BITS
from crawlviz.sizing.measure_urls import UrlStream
from crawlviz.sizing.projections import bit_array, projected_bytes

_SHARE_TAKEN = 0.8  # Other programs need room too.
_ASSUMED_MEMORY = 2 * 10**9
_GROWTH_ROOM = 1.5  # A growing table briefly exists twice, and the allocator rounds every string up.
_MAX_SCANNED_PAIRS = 10 * MAX_SCANNED_URLS**2
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@dataclass(frozen=True)
class Limits:
    """The most that one method may take. Methods run one after another."""

    memory_bytes: float
    disk_bytes: float
    seconds: float = math.inf

    def why_not_run(self, name: str, stream: UrlStream, sizes: Sizes) -> str | None:
        kind, array = METHODS[name], bit_array(name, sizes)
        if why := kind.why_not_run(stream.distinct):
            return why
        if kind.scans and stream.checks * stream.distinct > _MAX_SCANNED_PAIRS:
            return f"it scans every URL at each check, and {stream.checks:,} checks would take too long"
        needed: float = projected_bytes(name, stream.distinct, stream.url_length, sizes)
        if array and array[0] > MAX_BITS:
            return (
                f"it needs {format_bytes(needed)}, and a bit array holds at most {format_bytes(MAX_BITS / 8)}"
            )
        on_disk = kind.survives_restart
        if not on_disk and not array:
            needed *= _GROWTH_ROOM
        room, place = (self.disk_bytes, "disk") if on_disk else (self.memory_bytes, "memory")
        if needed > room:
            return f"it needs up to {format_bytes(needed)} of {place}, and may take {format_bytes(room)} here"
        return None


def machine_limits() -> Limits:
    free_disk = shutil.disk_usage(tempfile.gettempdir()).free
    return Limits(_SHARE_TAKEN * _available_memory(), _SHARE_TAKEN * free_disk)


def _available_memory() -> int:
    """What Linux says is available, within a container's limit. Elsewhere, half of what is installed."""
    available = _ASSUMED_MEMORY
    with suppress(AttributeError, ValueError, OSError):  # Windows has no sysconf.
        available = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    with suppress(OSError):
        if found := re.search(rb"MemAvailable:\s*(\d+) kB", Path("/proc/meminfo").read_bytes()):
            available = int(found[1]) * 1024
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # Without a limit, the file is missing or says "max".
            available = min(available, int(Path(limit).read_bytes()))
    return available
