"""Makes the README's animation from the real dashboard: `python -m docs.animation`."""

import io
import tempfile
from os import environ
from pathlib import Path

from PIL import Image

from tests.browser.driver import Tab, launch_browser, serve_dashboard

WIDTH = 1024


def main() -> None:
    frames: list[tuple[Image.Image, int]] = []
    with tempfile.TemporaryDirectory() as folder, launch_browser() as browser:
        environ["CRAWLVIZ_WORK_FOLDER"] = folder
        with serve_dashboard() as (address, _):
            tab = Tab(browser, address)

            def film(milliseconds: int) -> None:
                tab.page.wait_for_timeout(200)
                shot = Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")
                frames.append((shot.resize((WIDTH, WIDTH * shot.height // shot.width)), milliseconds))

            tab.page.wait_for_timeout(3000)
            film(1500)
            for _ in range(14):
                tab.page.keyboard.press("ArrowRight")
                tab.page.keyboard.press("ArrowRight")
                film(350)
            film(3000)
            tab.page.keyboard.press("End")
            film(2000)
            tab.choose("Graph", "2,000 pages")
            tab.button("Site map").wait_for()
            tab.page.wait_for_timeout(2000)
            for step in (300, 1000, 2500, 5000, 8000):
                tab.scrub(step)
                film(500)
            tab.press("Go to end")
            film(2500)
    shots, times = zip(*frames, strict=True)
    # One palette and no dithering, so that a frame need hold only what changed.
    palette = shots[len(shots) // 2 + 3].quantize(96, Image.Quantize.FASTOCTREE)
    first, *rest = (shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots)
    first.save(
        Path(__file__).with_name("dashboard.gif"), save_all=True, append_images=rest, duration=times, loop=0
    )


if __name__ == "__main__":
    main()
