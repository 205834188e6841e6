"""The player in Chromium: a step against pyvis in an iframe, frames a second, and a changed setting."""

import tempfile
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

from crawlviz.formats import write_file
from crawlviz.graph.generate import generate
from tests.browser.driver import Tab, launch_browser, serve, serve_dashboard

REPEATS = 11
SETTLE_MS = 3000
IFRAME_APP = Path(__file__).with_name("iframe_app.py")

# Each script clicks, waits for its sign of change, and gives two times:
# until the next frame begins, and until it is painted. Both include the wait for the 60 Hz display.
_TIMED = """async (target) => {{
    await new Promise((rested) => setTimeout(rested, 400 + 17 * Math.random()));
    const began = performance.now();
    const changed = {sign};
    target.click();
    await Promise.race([changed, new Promise((_, fail) => setTimeout(fail, 30000, "nothing changed"))]);
    await new Promise(requestAnimationFrame);
    const toFrame = performance.now() - began;
    await scheduler.postTask(() => {{}});
    return [toFrame, performance.now() - began];
}}"""
_STEP = _TIMED.format(sign="null")
_IFRAME_STEP = _TIMED.format(
    sign="new Promise((drawn) => (onmessage = ({ data }) => data === 'drawn' && drawn()))"
)
_SETTING = _TIMED.format(
    sign="new Promise((redrawn) => new MutationObserver(redrawn).observe(player, { attributeFilter: ['data-step'] }))"
)
_FRAMES_A_SECOND = """async (play) => {
    play.click();
    const began = performance.now();
    let frames = 0;
    for (; performance.now() - began < 4000; frames++) await new Promise(requestAnimationFrame);
    play.click();
    return (1000 * frames) / (performance.now() - began);
}"""


def time_clicks(targets: list[Any], script: str) -> list[float]:
    times = [targets[i % len(targets)].evaluate(script) for i in range(REPEATS)]
    return [median(column) for column in zip(*times, strict=True)]


def time_player(browser: Any, graph: Path, links: str) -> tuple[list[float], float]:
    with serve_dashboard(str(graph)) as (address, _):
        tab = Tab(browser, address)
        tab.press("Links")
        tab.press("More")
        tab.page.get_by_label("Step by").select_option("link")
        tab.press("More")
        tab.page.get_by_label("All links").set_checked(links == "all")
        tab.page.wait_for_timeout(SETTLE_MS)
        tab.scrub(200)
        step = time_clicks([tab.button("Next step")], _STEP)
        tab.set_speed(100)  # Over one step a frame, so each frame is new.
        frames = tab.button("Play").evaluate(_FRAMES_A_SECOND)
        tab.page.close()
    return step, frames


def time_iframe(browser: Any, graph: Path, links: str) -> list[float]:
    words = ["streamlit", "run", str(IFRAME_APP), str(graph), "--server.headless=true", "--server.port"]
    with serve(words) as (address, _):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{address}?links={links}")
        page.frame_locator("iframe").locator("canvas").wait_for()
        page.wait_for_timeout(SETTLE_MS)
        button = page.get_by_role("button", name="Next step")
        step = time_clicks([button], _IFRAME_STEP)
        page.close()
    return step


def time_setting(browser: Any) -> float:
    with serve_dashboard() as (address, _):
        tab = Tab(browser, address)
        tab.player.evaluate("(root) => { globalThis.player = root; }")
        tab.pick("Stack")
        orders = [tab.page.get_by_role("radio", name=name) for name in ("A to Z", "Stack")]
        return time_clicks(orders, _SETTING)[1]


def main() -> None:
    with launch_browser() as browser, tempfile.TemporaryDirectory() as folder:
        for pages, links in product((300, 2_000), ("all", "tree")):
            graph = Path(folder, "graph.json")
            write_file(generate("site with menus", pages, seed=1), graph)
            step, frames = time_player(browser, graph, links)
            iframe = time_iframe(browser, graph, links)
            print(f"{pages:,} pages, {links} links drawn: play runs at {frames:.0f} frames a second")
            for what, ours, theirs in zip(("to the next frame", "until painted"), step, iframe, strict=True):
                print(f"  a step, {what}: {ours:.1f} ms; iframe {theirs:.0f} ms; ratio {theirs / ours:.0f}")
        print(f"A changed setting redraws the opening sample in {time_setting(browser):.0f} ms")


if __name__ == "__main__":
    main()
