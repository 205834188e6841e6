"""Whole journeys, from the first screen to what the user came for."""

import pytest
from playwright.sync_api import expect

from crawlviz.lessons import builtin_lessons
from tests.browser.test_lessons import bar_of
from tests.lessons.teaching import teach
from tests.live.spiders import finish, start_spider
from tests.rules.sites import serving


def reach_and_press(tab, control):
    """With Tab and Enter alone."""
    for _ in range(80):
        if control.evaluate("(control) => control.matches(':focus')"):
            return tab.page.keyboard.press("Enter")
        tab.page.keyboard.press("Tab")
    pytest.fail("Tab never reaches it")


@pytest.mark.parametrize(
    "screen", [{"width": 1366, "height": 768}, {"width": 390, "height": 720}], ids=["laptop", "phone"]
)
def test_a_newcomer_takes_three_lessons_with_the_keyboard_alone(open_tab, screen):
    tab = open_tab(viewport=screen)
    keyboard, bar = tab.page.keyboard, bar_of(tab)
    reach_and_press(tab, tab.button("Start the lessons"))
    for name in list(builtin_lessons())[:3]:
        _, told = teach(name)
        expect(bar).to_contain_text(told["question"])
        for place in sorted([*told["stops"], *told["asks"]], key=lambda place: place["step"]):
            reach_and_press(tab, tab.button("Next stop"))
            expect(bar.get_by_text(place["text"])).to_be_in_viewport(ratio=0.9)
            assert tab.page.locator(".picture").bounding_box()["height"] > 200
            if place.get("kind") == "choices":
                reach_and_press(tab, tab.button(place["choices"][int(place["right"][0])]))
            elif "kind" in place:
                keyboard.press("Tab")
                keyboard.type(str(place["right"][0]).removesuffix(".0"))
                reach_and_press(tab, tab.button("Check"))
        reach_and_press(tab, tab.button("Next stop"))
        expect(bar).to_contain_text(f"You got {len(told['asks'])} of {len(told['asks'])} right.")
        reach_and_press(tab, tab.button("Next lesson"))


def test_an_engineer_goes_from_a_scrapy_log_to_a_spider_that_finds_every_page(tab, tmp_path):
    page = tab.page
    with serving("sid") as site:
        before = finish(
            start_spider(tmp_path, f"{site.url}/", "", DUPEFILTER_DEBUG=True, CLOSESPIDER_PAGECOUNT=60)
        )
        assert site.routes.served < site.routes.wanted
        tab.upload("spider.log", before.log.encode())
        expect(page.locator(".st-key-notes")).to_contain_text("Scrapy")
        tab.upload("urls.txt", "\n".join(f"{site.url}/{path}" for path in ("", "orphan")).encode())
        tab.press("Which of these did the crawl miss?")
        expect(page.get_by_role("dialog")).to_contain_text("missed 1 of the 2")
        tab.close_dialog()

        page.get_by_role("link", name="Duplicates", exact=True).click()
        tab.press("Use the learned rules")
        expect(tab.button("Use the learned rules")).to_be_disabled()
        (tmp_path / "rules.toml").write_bytes(tab.download("Download rules.toml"))
        page.get_by_role("tab", name="Use them in your crawler").click()
        lines = page.locator("code", has_text="CRAWLVIZ_RULES").inner_text()
        page.get_by_role("link", name="Size a filter").click()
        page.get_by_role("tab", name="Lines to paste").click()
        page.get_by_role("tab", name="Scrapy", exact=True).click()
        lines += "\n" + page.locator("code:visible", has_text="DUPEFILTER_CLASS").first.inner_text()

        site.routes.served, site.requests[:] = set(), []
        after = finish(start_spider(tmp_path, f"{site.url}/", lines, CLOSESPIDER_PAGECOUNT=200))
    assert (after.stats["reason"], site.routes.served) == ("finished", site.routes.wanted)
    assert len(site.requests) <= len(site.routes.wanted) + 2
