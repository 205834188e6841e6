"""Plays the opening sample from the copy of crawlviz that another Python has installed. `.ci/run` calls this."""

import sys
import tempfile

from playwright.sync_api import expect

from tests.browser.driver import Tab, launch_browser, serve


def play_with(python):
    words = ["crawlviz", "ui", "--headless", "--port"]
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(words, folder, [python, "-I"]) as (address, _),  # -I keeps this checkout off its path.
        launch_browser() as browser,
    ):
        tab = Tab(browser, address)
        tab.press("Go to end")
        expect(tab.sentence).to_contain_text("Done: 19 pages fetched, 4 lost.")
        assert tab.faults == []


if __name__ == "__main__":
    play_with(sys.argv[1])
