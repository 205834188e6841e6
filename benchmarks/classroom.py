"""A class on one server: 30 browser connections at once, each with its own graph, then one extreme visitor.

The browsers run on the server's machine, so on few cores they take most of the time. Linux only.
"""

import os
import re
from pathlib import Path
from statistics import median
from typing import Any

from crawlviz.dashboard.project import MAX_BITS, MAX_FETCHES_WITHOUT_DEDUP, Project
from crawlviz.dashboard.sharing import share_token
from crawlviz.dashboard.workspace import open_sample
from crawlviz.graph.generate import generate
from tests.browser.driver import launch_browser, serve_dashboard

STUDENTS = 30
PATIENCE_MS = 240_000
_NOTE_FIRST_DRAW = """
    const timer = setInterval(() => {
        const hosts = [...document.querySelectorAll(".st-key-player *")];
        if (!hosts.some((host) => host.shadowRoot?.querySelector(".player[data-step]"))) return;
        globalThis.firstDraw = performance.now() / 1000;
        clearInterval(timer);
    }, 50);
"""


def visit(browser: Any, address: str, projects: list[Project]) -> list[float]:
    """Open a tab for each project, all at once, and give each one's seconds to its first drawing."""
    tabs = [browser.new_page(viewport={"width": 1366, "height": 768}) for _ in projects]
    for tab, project in zip(tabs, projects, strict=True):
        tab.add_init_script(_NOTE_FIRST_DRAW)
        tab.evaluate(
            "(url) => setTimeout(() => location.assign(url), 3000)", f"{address}?run={share_token(project)}"
        )
    seconds = []
    for tab, project in zip(tabs, projects, strict=True):
        tab.get_by_text(f"to crawl {len(project.graph.pages):,} pages").wait_for(timeout=PATIENCE_MS)
        seconds.append(tab.wait_for_function("globalThis.firstDraw", polling=100).json_value())
    return seconds


def server_use(pid: int) -> str:
    status = Path(f"/proc/{pid}/status").read_text()
    now, peak = (int(re.findall(rf"{key}:\s*(\d+)", status)[0]) * 1024 / 1e6 for key in ("VmRSS", "VmHWM"))
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    cpu = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
    return f"server: {now:.0f} MB now, {peak:.0f} MB at peak, {cpu:.1f} s of CPU so far"


def main() -> None:
    graphs = [Project.open(generate("site with menus", 30 + i, seed=i)) for i in range(STUDENTS)]
    extreme = open_sample("large-site").with_settings(
        method="none",
        max_fetches=MAX_FETCHES_WITHOUT_DEDUP,
        bitmap_bits=MAX_BITS,
        bloom_bits=MAX_BITS,
        bloom_hashes=32,
    )
    visits = {
        "The first visitor": graphs[:1],
        "A second visitor": graphs[:1],
        f"{STUDENTS} at once": graphs,
        "Then the most extreme settings": [extreme],
    }
    with launch_browser() as browser, serve_dashboard() as (address, server):
        for who, projects in visits.items():
            seconds = visit(browser, address, projects)
            print(f"{who}: first draw in {median(seconds):.1f} s, slowest {max(seconds):.1f} s")
            print(f"  {server_use(server.pid)}")


if __name__ == "__main__":
    main()
