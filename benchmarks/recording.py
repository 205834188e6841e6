"""Recording a run for the player, with all eight methods, against the bare engine loop."""

import random
import timeit
from collections import deque

from crawlviz.crawl.engine import crawl
from crawlviz.crawl.orders import ORDERS
from crawlviz.crawl.run import Run
from crawlviz.crawl.settings import Settings
from crawlviz.graph.model import LinkGraph
from crawlviz.methods import UrlSet
from crawlviz.player.packing import pack
from crawlviz.player.payload import Played, run_data

REPEATS = 7


def dense_site(pages: int = 5_000, links: int = 30) -> LinkGraph:
    rng = random.Random(1)
    urls = [f"https://example.com/section-{i % 25:02}/article-{i:04}" for i in range(pages)]
    return LinkGraph.of({url: rng.choices(urls, k=links) for url in urls}, urls[:1])


def main() -> None:
    graph = dense_site()

    def bare() -> None:
        deque(crawl(graph.pages, graph.start, UrlSet().check, ORDERS["bfs"]()), maxlen=0)

    def recorded() -> bytes:
        return pack(run_data(Played.of(Run(graph, Settings()))))

    rounds = [[timeit.timeit(work, number=1) for work in (bare, recorded)] for _ in range(REPEATS)]
    engine, recording = map(min, zip(*rounds, strict=True))
    print(f"engine {engine:.3f} s, recording {recording:.3f} s, ratio {recording / engine:.1f}")
    print(f"{len(Run(graph, Settings()).log):,} steps in {len(recorded()) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
