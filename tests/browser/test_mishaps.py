"""Making things go wrong, in the player."""

from playwright.sync_api import expect

import crawlviz
from crawlviz.dashboard.workspace import open_sample
from tests.support import FIXTURES

SMALL_SHOP = FIXTURES / "reference" / "small-shop.json"


def test_the_four_outcomes_of_a_crash_are_a_click_apart(tab, open_tab, tmp_path):
    tab.upload("shop.json", SMALL_SHOP.read_bytes())
    expect(tab.sentence).to_contain_text("crawl 14 pages")
    tab.scrub(31)
    tab.press("Crashes, workers, forgetting")
    tab.press("Pull the plug now")
    expect(tab.sentence).to_contain_text("Crash, while fetching /games/1! The queue and the memory are gone")
    assert tab.figure("set", "bytes") < 300
    for switch, words, survives in [
        ("Memory survives", "the queue is gone", "memory"),
        ("Queue survives", "can resume", "both"),
        ("Memory survives", "the memory is gone", "queue"),
    ]:
        tab.page.get_by_label(switch).click()
        expect(tab.sentence).to_contain_text(words)
        tab.press("Go to end")
        run = crawlviz.run(crawlviz.read_graph(SMALL_SHOP), crash_after=8, survives=survives)
        for count in ("lost", "refetched"):
            expect(tab.count(count)).to_have_text(str(len(run[count])))
    tab.press("Save")
    (tmp_path / "run.html").write_bytes(tab.download("Download as HTML"))
    offline = open_tab((tmp_path / "run.html").as_uri())
    expect(offline.player).to_contain_text("Crash after fetch 8: the queue survives.")
    expect(offline.count("refetched")).to_have_text("13")


def test_workers_with_a_memory_each_refetch_until_they_share(tab):
    tab.press("Crashes, workers, forgetting")
    tab.page.get_by_role("combobox", name="Workers").select_option("3")
    tab.page.get_by_label("Share one memory").uncheck()
    expect(tab.card("bloom").locator("canvas")).to_have_count(3)
    tab.press("Go to end")
    expect(tab.count("refetched")).not_to_have_text("0")
    tab.page.get_by_label("Share one memory").check()
    expect(tab.count("refetched")).to_have_text("0")


def test_forgetting_a_page_names_those_that_shared_its_bits_and_counters_spare_them(tab):
    books = tab.on_screen(open_sample("corner-shop").graph.positions["https://corner-shop.example/books"])
    tab.scrub(12)
    tab.page.mouse.click(*books)
    tab.press("Forget this page")
    expect(tab.sentence).to_contain_text("Bloom filter forgets /books by clearing bits")
    expect(tab.sentence).to_contain_text("/music")
    tab.choose("The crawler remembers with", "Counting filter")
    expect(tab.sentence).to_contain_text("No other page is affected.")
    assert tab.figure("counting", "bytes") == 4 * tab.figure("bloom", "bytes")
    tab.press("Go to end")
    tab.page.mouse.click(*books)
    expect(tab.page.locator(".story")).to_contain_text("It was taken out of the memory.")
