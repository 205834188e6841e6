"""Run URLs through the real methods, and put what happened beside what was projected."""

import importlib
import sqlite3
import time
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass

from crawlviz.messages import format_bytes
from crawlviz.methods import METHODS, Sizes
from crawlviz.sizing.measure_limits import Limits
from crawlviz.sizing.measure_urls import UrlStream
from crawlviz.sizing.projections import projected_bytes, projected_false_positives

COLUMNS = (
    "Measured size",
    "Projected size",
    "Measured false positives",
    "Projected false positives",
    "Seconds",
    "Checks a second",
)
SPEED_NOTE = "Speed depends on the machine, so it has no projection. It is for URLs checked in batches."
_SECONDS_BETWEEN_REPORTS = 0.2


@dataclass(frozen=True)
class Measured:
    bytes: int
    expected_bytes: int
    false_positives: int
    expected_false_positives: float
    seconds: float  # Inside the method: making or reading the URLs is left out.

    def cells(self, checks: int) -> list[str]:
        """The text under each of `COLUMNS`."""
        expected = self.expected_false_positives
        return [
            format_bytes(self.bytes),
            format_bytes(self.expected_bytes),
            f"{self.false_positives:,}",
            f"{expected:,.0f}" if expected >= 99 else f"{expected:.2g}",
            f"{self.seconds:,.3f}",
            f"{checks / max(self.seconds, 1e-9):,.0f}",
        ]


@dataclass(frozen=True)
class NotRun:
    not_run: str


@dataclass(frozen=True)
class Measurement:
    urls: int  # Distinct ones.
    checks: int
    methods: dict[str, Measured | NotRun]

    def as_data(self) -> dict[str, object]:
        return {"urls": self.urls, "methods": {name: asdict(result) for name, result in self.methods.items()}}


def measure(
    stream: UrlStream,
    names: Collection[str],
    sizes: Sizes,
    limits: Limits,
    progress: Callable[[float, str], object] = lambda *_: None,
) -> Measurement:
    """Give the whole stream to each named method in turn, so that only one is in memory at a time."""
    importlib.import_module("crawlviz.methods.batch")  # Or the first bit array is timed importing numpy.
    refusals = {name: limits.why_not_run(name, stream, sizes) for name in METHODS if name in names}
    running = [name for name, why in refusals.items() if not why]

    def report(name: str, checked: int) -> None:
        done = (running.index(name) + checked / stream.checks) / len(running)
        progress(min(done, 1), f"{METHODS[name].title}: {checked:,} of {stream.checks:,}")

    results: dict[str, Measured | NotRun] = {}
    for name, why in refusals.items():
        try:
            results[name] = NotRun(why) if why else _measure_one(name, stream, sizes, limits.seconds, report)
        except MemoryError:
            results[name] = NotRun("it ran out of memory")
        except (OSError, sqlite3.OperationalError) as error:
            results[name] = NotRun(f"a file failed: {error}")
    return Measurement(stream.distinct, stream.checks, results)


def _measure_one(
    name: str, stream: UrlStream, sizes: Sizes, most_seconds: float, report: Callable[[str, int], None]
) -> Measured | NotRun:
    checked = taken_for_new = 0
    seconds = 0.0
    next_report = time.perf_counter()
    deadline = next_report + most_seconds
    with METHODS[name].make(sizes) as method:
        for urls in stream.chunks():
            began = time.perf_counter()
            if began >= deadline:
                return NotRun(f"it was stopped after {most_seconds:g} seconds, at {checked:,} URLs")
            answers = method.check_all(urls)
            seconds += time.perf_counter() - began
            taken_for_new += answers.count(False)
            checked += len(urls)
            if began >= next_report:
                report(name, checked)
                next_report = began + _SECONDS_BETWEEN_REPORTS
        return Measured(
            bytes=method.bytes_used(),
            expected_bytes=projected_bytes(name, stream.distinct, stream.url_length, sizes),
            # No method takes a repeat for new. So each distinct URL was taken for new once, or was refused.
            false_positives=stream.distinct - taken_for_new,
            expected_false_positives=projected_false_positives(name, stream.distinct, sizes),
            seconds=seconds,
        )
