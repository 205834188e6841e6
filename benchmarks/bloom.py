"""Test-and-add of a million new URLs at 1%, against the peers that are installed (the `bench` extra)."""

import importlib
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from crawlviz.cli.terminal import table
from crawlviz.methods.formulas import best_hashes, bits_for
from crawlviz.sizing.measure.urls import generated_urls

URLS = 1_000_000
ERROR_RATE = 0.01
REPEATS = 15
TIMES_AS_FAST = {"rbloom": 1, "pybloom_live": 10}  # The targets.


# Each makes a filter, gets an answer for every URL in the fastest way it offers, and counts the mistakes.
def _crawlviz(module: Any, urls: list[str]) -> int:
    bits = bits_for(URLS, ERROR_RATE)
    return int(module.BloomFilter(bits, best_hashes(bits, URLS)).check_all(urls).count(True))


def _rbloom(module: Any, urls: list[str]) -> int:
    bloom = module.Bloom(URLS, ERROR_RATE)
    add = bloom.add  # It gives no answer, so `in` has to come first.
    return [url in bloom or add(url) for url in urls].count(True)


def _abloom(module: Any, urls: list[str]) -> int:
    return list(map(module.BloomFilter(URLS, ERROR_RATE).add, urls)).count(False)


def _pybloom_live(module: Any, urls: list[str]) -> int:
    return list(map(module.BloomFilter(URLS, ERROR_RATE).add, urls)).count(True)


OURS = "crawlviz.methods"
CONTENDERS: dict[str, Callable[[Any, list[str]], int]] = {
    OURS: _crawlviz,
    "rbloom": _rbloom,
    "abloom": _abloom,
    "pybloom_live": _pybloom_live,
}


def main() -> None:
    modules = {}
    for name in CONTENDERS:
        try:
            modules[name] = importlib.import_module(name)
        except ImportError:
            print(f"{name} is not installed.")

    seconds: dict[str, list[float]] = {name: [] for name in modules}
    mistakes = {}
    for _ in range(REPEATS):  # In turns, so that a busy moment slows all alike.
        for name, module in modules.items():
            # Fresh strings each time: Python caches a string's hash, which some peers use.
            urls = [url for chunk in generated_urls(URLS).chunks() for url in chunk]
            began = time.process_time()
            mistakes[name] = CONTENDERS[name](module, urls)
            seconds[name].append(time.process_time() - began)

    rows = [["", "CPU ns a URL", "false positives", "crawlviz's speed", "target"]]
    for name, times in seconds.items():
        ratio = median(times) / median(seconds[OURS])
        target = TIMES_AS_FAST.get(name)
        verdict = f"{target}x: {'met' if ratio >= target else 'MISSED'}" if target else ""
        rows.append(
            [name, f"{median(times) / URLS * 1e9:,.0f}", f"{mistakes[name]:,}", f"{ratio:.2f}x", verdict]
        )
    print(table(rows))


if __name__ == "__main__":
    main()
