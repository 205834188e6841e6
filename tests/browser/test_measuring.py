from playwright.sync_api import expect

from crawlviz.messages import format_count
from tests.browser.test_sizing import open_sizing, type_in


def open_measuring(tab, urls):
    open_sizing(tab)
    type_in(tab, "URL count", f"{urls}")
    expect(tab.page.get_by_role("heading", name=f"{format_count(urls)} URLs")).to_be_visible()
    tab.page.get_by_role("tab", name="Measure it").click()
    button = tab.button(f"Measure {urls:,} URLs")
    expect(button).to_be_visible()
    return button


def test_measured_figures_stand_beside_projected_ones_until_the_plan_changes(tab):
    open_measuring(tab, 20_000).click()
    expect(tab.page.get_by_text("List was not run: it scans every URL")).to_be_visible()
    table = tab.page.get_by_test_id("stDataFrame")
    expect(table.locator("tbody tr")).to_have_count(7)
    expect(table.locator("th").nth(3)).to_have_text("Measured false positives")
    bloom = table.locator("tbody tr").nth(5).locator("td")
    expect(bloom.nth(1)).to_have_text("24.0 kB")
    expect(bloom.nth(4)).to_have_text("33")
    type_in(tab, "URL count", "30000")
    expect(table).to_have_count(0)


def test_too_many_urls_are_left_to_the_command(tab):
    expect(open_measuring(tab, 10**9)).to_be_disabled()
    expect(tab.page.get_by_text("crawlviz measure --urls 1000000000 ")).to_be_visible()


def test_visitors_measure_one_at_a_time_and_stopping_frees_the_server(open_tab):
    first, second = open_tab(), open_tab()
    waiting = open_measuring(second, 100)
    open_measuring(first, 10**8).click()
    expect(first.page.get_by_role("progressbar")).to_be_visible()
    waiting.click()
    expect(second.page.get_by_text("Another visitor is measuring")).to_be_visible()
    first.press("Stop measuring")
    expect(first.button("Stop measuring")).to_have_count(0)
    waiting.click()
    expect(second.page.get_by_test_id("stDataFrame").locator("tbody tr")).to_have_count(9)


def test_a_measurement_outlasts_a_second_click_another_view_and_a_reload(tab):
    button = open_measuring(tab, 10**8)
    button.click()
    going = tab.page.get_by_text("It goes on while you look")
    expect(going).to_be_visible()
    button.click()
    tab.page.get_by_role("tab", name="Lines to paste").click()
    expect(tab.page.get_by_role("tab", name="Scrapy", exact=True)).to_be_visible()
    tab.page.get_by_role("tab", name="Measure it").click()
    expect(going).to_be_visible()
    tab.page.reload()
    tab.press("Stop measuring")
    expect(tab.page.get_by_text("You stopped the measurement")).to_be_visible()
