"""What "Pages at risk" predicts, against what real Scrapy crawls lose on the same sites, served on loopback.

Each crawl finds the site under another folder, so its fingerprints differ as they would with another seed.
"""

import logging
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from statistics import correlation
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.reactor import install_reactor

from crawlviz.cli.terminal import table
from crawlviz.crawl.settings import Settings
from crawlviz.crawl.sweeps.risk import pages_at_risk
from crawlviz.crawl.sweeps.spreads import Spread
from crawlviz.crawl.sweeps.trials import Trials
from crawlviz.graph.generate import generate
from crawlviz.graph.model import LinkGraph
from crawlviz.sizing.plan import make_plan
from tests.live.web_site import page, serve_site

SHAPES = ("site with menus", "tree", "chain")
PAGES, ERROR_RATE = 100, 0.1
CRAWLS, SEEDS = 100, 1_000
PLAN = make_plan(PAGES, ERROR_RATE)
SETTINGS = {
    "DUPEFILTER_CLASS": "crawlviz.scrapy.BloomDupeFilter",
    "CRAWLVIZ_BLOOM_BITS": PLAN.bits,
    "CRAWLVIZ_BLOOM_HASHES": PLAN.hashes,
    "CRAWLVIZ_BLOOM_CAPACITY": PAGES,
    **dict.fromkeys(("TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED", "HTTPPROXY_ENABLED"), False),
}


class Site(Spider):
    name = "site"

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.start_urls[0])

    def parse(self, response: Any, **_: Any) -> Iterator[Request]:
        yield from response.follow_all(css="a")


async def _crawl(runner: AsyncCrawlerRunner, graph: LinkGraph, folder: str) -> set[str]:
    """The pages that the server was never asked for."""
    routes = {folder + url: page(*(folder + link for link in links)) for url, links in graph.pages.items()}
    with serve_site(routes) as site:
        await runner.crawl(Site, start_urls=[site.url + folder + graph.start[0]])
    return graph.pages.keys() - {path.removeprefix(folder) for path in site.requests}


def _figures(losses: Spread) -> list[str]:
    return [f"{losses.mean:.1f}", *(str(losses.percentile(percent)) for percent in (5, 50, 95))]


async def _compare(runner: AsyncCrawlerRunner) -> None:
    rows = [["pages lost", "mean", "5th", "median", "95th", "correlation of each page's chance"]]
    for shape in SHAPES:
        graph = generate(shape, PAGES)
        losses = [await _crawl(runner, graph, f"/{crawl}") for crawl in range(CRAWLS)]
        lost = Counter(url for loss in losses for url in loss)
        rows.append(
            [f"{shape}: Scrapy", *_figures(Spread(PLAN.bits, PLAN.hashes, list(map(len, losses)))), ""]
        )
        for name, settings in (("dfs", Settings(order="dfs")), ("bfs", Settings())):
            risk = pages_at_risk(Trials(graph.pages, graph.start, settings), PLAN.bits, PLAN.hashes, SEEDS)
            agreement = correlation(
                [lost[url] for url in graph.pages], [risk.lost[url] for url in graph.pages]
            )
            rows.append([f"  predicted, {name}", *_figures(risk.losses), f"{agreement:.2f}"])
    print(table(rows))


def main() -> None:
    logging.disable(logging.WARNING)
    install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
    from twisted.internet.task import react  # It must come after the reactor is chosen.

    runner = AsyncCrawlerRunner(SETTINGS)
    react(lambda _: deferred_from_coro(_compare(runner)))


if __name__ == "__main__":
    main()
