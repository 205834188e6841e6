"""`crawlviz run`, with all its comparisons, against networkx only reading and searching the same file."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

REPEATS = 3
LINKS_A_PAGE = 10
NETWORKX = """
import sys, networkx as nx
graph = nx.read_edgelist(sys.argv[1], create_using=nx.DiGraph, data=False)
print(sum(1 for _ in nx.bfs_edges(graph, next(iter(graph)))))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def write_links(path: Path, links: int) -> None:
    """Random links, grouped by page as a crawler exports them. Random targets are the worst case for caches."""
    rng = random.Random(1)
    urls = [f"https://example.com/section-{i % 97:02}/article-{i:07}" for i in range(links // LINKS_A_PAGE)]
    with path.open("w", encoding="utf-8") as file:
        for source in urls:
            file.writelines(f"{source}\t{target}\n" for target in rng.choices(urls, k=LINKS_A_PAGE))


def cost_of(*words: str | Path) -> Cost:
    """The wall time and peak memory of a whole Python process."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{words} failed")
    return Cost(
        time.perf_counter() - began, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.tsv"), Path(folder, "large.tsv")
        write_links(small, 100_000)
        write_links(large, 1_000_000)
        rounds = [
            (
                cost_of("-m", "crawlviz", "run", large),
                cost_of("-c", NETWORKX, large),
                cost_of("-m", "crawlviz", "run", small),
            )
            for _ in range(REPEATS)
        ]
    ours, theirs, tenth = (min(costs) for costs in zip(*rounds, strict=True))
    print(f"crawlviz run: {ours.seconds:.2f} s, {ours.megabytes:.0f} MB")
    print(f"networkx:     {theirs.seconds:.2f} s, {theirs.megabytes:.0f} MB")
    print(
        f"ratios:       time {ours.seconds / theirs.seconds:.2f}, memory {ours.megabytes / theirs.megabytes:.2f}"
    )
    print(f"growth from 100,000 links ({tenth.seconds:.2f} s): {ours.seconds / tenth.seconds:.1f} times")


if __name__ == "__main__":
    main()
