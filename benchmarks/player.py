"""The player in Chromium: a step against pyvis in an iframe, frames a second, and a changed setting."""

import tempfile
from pathlib import Path
from statistics import median
from typing import Any

from crawlviz.formats import write_file
from crawlviz.graph.generate import generate
from tests.browser.driver import Tab, launch_browser, serve, serve_dashboard

REPEATS = 11
IFRAME_APP = Path(__file__).with_name("iframe_app.py")

# Each script clicks, waits for its sign of change, and stops the clock once the next frame is painted.
_TIMED = """async (target) => {{
    await new Promise((rested) => setTimeout(rested, 400 + 17 * Math.random()));
    const began = performance.now();
    const changed = {sign};
    target.click();
    await changed;
    await new Promise((painted) => requestAnimationFrame(() => scheduler.postTask(painted)));
    return performance.now() - began;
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


def time_player(browser: Any, graph: Path) -> tuple[float, float]:
    with serve_dashboard(str(graph)) as (address, _):
        tab = Tab(browser, address)
        tab.scrub(200)
        step = median(tab.button("Next step").evaluate(_STEP) for _ in range(REPEATS))
        tab.page.get_by_label("Speed").select_option("100")  # Over one step a frame, so each frame is new.
        frames = tab.button("Play").evaluate(_FRAMES_A_SECOND)
        tab.page.close()
    return step, frames


def time_iframe(browser: Any, graph: Path) -> float:
    with serve(
        ["streamlit", "run", str(IFRAME_APP), str(graph), "--server.headless=true", "--server.port"]
    ) as (
        address,
        _,
    ):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(address)
        page.frame_locator("iframe").locator("canvas").wait_for()
        page.wait_for_timeout(3000)
        button = page.get_by_role("button", name="Next step")
        step: float = median(button.evaluate(_IFRAME_STEP) for _ in range(REPEATS))
        page.close()
    return step


def time_setting(browser: Any) -> float:
    with serve_dashboard() as (address, _):
        tab = Tab(browser, address)
        tab.player.evaluate("(root) => { globalThis.player = root; }")
        orders = [tab.page.get_by_role("radio", name=name) for name in ("Stack", "A to Z")]
        redraw: float = median(orders[i % 2].evaluate(_SETTING) for i in range(REPEATS))
    return redraw


def main() -> None:
    with launch_browser() as browser, tempfile.TemporaryDirectory() as folder:
        for pages in (300, 2_000):
            graph = Path(folder, "graph.json")
            write_file(generate("site with menus", pages, seed=1), graph)
            step, frames = time_player(browser, graph)
            iframe = time_iframe(browser, graph)
            print(
                f"{pages:,} pages: a step takes {step:.1f} ms, and {iframe:.0f} ms in an iframe "
                f"({iframe / step:.0f} times as long); play runs at {frames:.0f} frames a second"
            )
        print(f"A changed setting redraws the opening sample in {time_setting(browser):.0f} ms")


if __name__ == "__main__":
    main()
