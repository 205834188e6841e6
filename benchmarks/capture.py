"""`crawlviz capture` against Scrapy at the same concurrency, on a site served from this machine.

The site is generated, unless a folder with an `index.html` is given.
"""

import random
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.million_links import cost_of

REPEATS = 5
CONCURRENCY = 8
PAGES, LINKS_A_PAGE = 1_000, 30
LATENCIES = (0, 0.05)
# It writes each page's links as a capture does, but keeps nothing for a resume.
# Its own set, and no LinkExtractor, spare Scrapy the work of making a request for every link.
_SPIDER = """
import sys, scrapy
from scrapy.crawler import CrawlerProcess
start, output, concurrency = sys.argv[1:]
site = start.removesuffix("index.html")
seen = {start}
class Spider(scrapy.Spider):
    name = "site"
    async def start(self):
        yield scrapy.Request(start)
    def parse(self, response):
        hrefs = response.xpath("//a/@href").getall() if isinstance(response, scrapy.http.HtmlResponse) else []
        links = [link for href in hrefs if (link := response.urljoin(href).partition("#")[0]).startswith(site)]
        yield {"url": response.url, "links": links}
        for link in set(links) - seen:
            seen.add(link)
            yield scrapy.Request(link)
process = CrawlerProcess({
    "CONCURRENT_REQUESTS": concurrency, "CONCURRENT_REQUESTS_PER_DOMAIN": concurrency, "DOWNLOAD_DELAY": 0,
    "ROBOTSTXT_OBEY": True, "LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False,
    "FEEDS": {output: {"format": "jsonlines", "overwrite": True}},
})
process.crawl(Spider)
process.start()
"""


class Server(ThreadingHTTPServer):
    request_queue_size = 64
    latency = 0.0
    requests = 0


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def handle(self) -> None:
        with suppress(ConnectionError):  # A capture hangs up on what isn't HTML.
            super().handle()

    def do_GET(self) -> None:
        self.server.requests += 1
        time.sleep(self.server.latency)
        super().do_GET()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serve(site: Path) -> Iterator[Server]:
    with Server(("127.0.0.1", 0), partial(Handler, directory=str(site))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def write_site(folder: Path) -> Path:
    rng = random.Random(1)
    names = ["index.html", *(f"page-{number}.html" for number in range(1, PAGES))]
    for name in names:
        links = rng.choices(names, k=LINKS_A_PAGE)
        (folder / name).write_text(
            "".join(f'<p>{"Some words. " * 25}<a href="{link}">{link}</a></p>' for link in links)
        )
    return folder


def capture(start: str, concurrency: int, folder: Path) -> float:
    (folder / "graph.sqlite").unlink(missing_ok=True)
    flags = f"--max-pages 1M --delay 0 --concurrency {concurrency}".split()
    return cost_of("-m", "crawlviz", "capture", start, *flags, "-o", folder / "graph.json").seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with serve(Path(sys.argv[1]) if sys.argv[1:] else write_site(folder)) as server:
            start = f"http://127.0.0.1:{server.server_port}/index.html"
            capture(start, 1, folder)
            one_at_a_time = (folder / "graph.json").read_bytes()
            for server.latency in LATENCIES:
                ours, theirs = [], []
                for _ in range(REPEATS):
                    server.requests = 0
                    seconds = capture(start, CONCURRENCY, folder)
                    ours.append((seconds, server.requests))
                    if (folder / "graph.json").read_bytes() != one_at_a_time:
                        raise SystemExit("The graph differs from that of one request at a time.")
                    server.requests = 0
                    seconds = cost_of("-c", _SPIDER, start, folder / "items.jl", str(CONCURRENCY)).seconds
                    theirs.append((seconds, server.requests))
                print(f"{server.latency * 1000:.0f} ms a response, {CONCURRENCY} at once")
                for tool, (seconds, requests) in (("capture", min(ours)), ("Scrapy", min(theirs))):
                    print(f"  {tool + ':':9}{seconds:.2f} s, {requests:,} requests")
                print(f"  ratio:   {min(ours)[0] / min(theirs)[0]:.2f}")


if __name__ == "__main__":
    main()
