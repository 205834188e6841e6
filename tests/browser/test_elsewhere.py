"""The player with a user's own method, and in a notebook's page."""

from playwright.sync_api import expect

import crawlviz
from tests.browser.driver import Tab, serve_dashboard
from tests.support import SAMPLES, Recent, doc_block

SHOP = crawlviz.read_graph(SAMPLES / "corner-shop.json")


def test_a_method_file_gets_a_panel_and_can_drive(browser, tmp_path):
    (tmp_path / "recent.py").write_text(doc_block("methods.md", "python", "class Recent"))
    with serve_dashboard("--method-file", str(tmp_path / "recent.py")) as (address, _):
        tab = Tab(browser, address)
        tab.scrub(20)
        expect(tab.card("recent")).to_contain_text("It holds")
        assert tab.figure("recent", "bytes") > 0
        tab.press("Use Last 8 URLs")
        expect(tab.button("Last 8 URLs is in use")).to_be_visible()
        tab.press("Go to end")
        expect(tab.sentence).to_contain_text("Stopped at the limit: 69 fetches")
        tab.page.get_by_role("link", name="Compare").click()
        expect(tab.page.get_by_text("Corner shop: 23 pages")).to_be_visible()
        expect(tab.page.get_by_test_id("stException")).to_have_count(0)
        assert tab.faults == []
        tab.page.close()


def test_a_method_that_raises_is_named_and_the_dashboard_still_plays(browser, tmp_path):
    code = "import crawlviz\nclass M(crawlviz.Method):\n def check(self, url):\n  return {}[url]"
    (tmp_path / "faulty.py").write_text(code)
    with serve_dashboard("--method-file", str(tmp_path / "faulty.py")) as (address, _):
        tab = Tab(browser, address)
        expect(tab.page.locator(".st-key-error-sidebar")).to_contain_text("faulty.py, line 4, while checking")
        expect(tab.sentence).to_contain_text("crawl 23 pages")
        tab.page.close()


def test_two_players_on_one_page_keep_apart_and_leave_its_keys_alone(browser):
    cells = [crawlviz.play(SHOP), crawlviz.play(SHOP, method=Recent, order="dfs")]
    page = browser.new_context(offline=True).new_page()
    page.set_content("<button>Outside</button>" + "".join(cell._repr_html_() for cell in cells))
    first, second = (page.frame_locator("iframe").nth(i).locator(".player[data-step]") for i in (0, 1))
    first.get_by_role("button", name="Next mistake").click()
    second.get_by_role("button", name="Next step").click()
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Outside").press("End")
    expect(first.get_by_role("status")).to_contain_text("/archive is new, but bits 16 and 28")
    expect(second).to_have_attribute("data-step", "2")
    expect(second.get_by_role("button", name="recent is in use")).to_be_visible()
    page.context.close()
