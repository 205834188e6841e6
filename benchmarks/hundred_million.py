"""100 million URLs through `crawlviz measure`: a 1% Bloom filter, then a bitmap of a bit a URL. Unix only."""

import json
import os
import subprocess
import sys
import time

from crawlviz.messages import format_bytes
from crawlviz.methods import Bitmap, BloomFilter

URLS = 100_000_000
FLAGS = {BloomFilter.name: ["--error-rate", "0.01"], Bitmap.name: ["--bitmap-bits", str(URLS)]}
SPARE_BYTES = 150e6
TOLERANCE = 0.01


def report(method: str) -> None:
    words = ["measure", "--urls", str(URLS), "--method", method, *FLAGS[method], "--json"]
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "crawlviz", *words], stdout=subprocess.PIPE) as process:
        _, status, usage = os.wait4(process.pid, 0)  # Unlike `wait`, it tells what this one child used.
        wall = time.perf_counter() - began
        if status or not process.stdout:
            sys.exit(f"crawlviz {' '.join(words)} failed.")
        result = json.load(process.stdout)["methods"][method]
    if "not_run" in result:
        sys.exit(f"{method} was not run: {result['not_run']}.")

    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    allowed = result["bytes"] + SPARE_BYTES
    measured, expected = result["false_positives"], result["expected_false_positives"]
    off = measured / expected - 1
    print(
        f"{method}, {format_bytes(result['bytes'])}",
        f"  time: {wall:.1f} s wall, {usage.ru_utime + usage.ru_stime:.1f} s CPU",
        f"  peak memory: {format_bytes(peak)}, of {format_bytes(allowed)} allowed: {_verdict(peak <= allowed)}",
        f"  false positives: {measured:,}, projected {expected:,.0f}, {off:+.3%}: {_verdict(abs(off) <= TOLERANCE)}",
        sep="\n",
        flush=True,
    )


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"


if __name__ == "__main__":
    for name in FLAGS:
        report(name)
