"""The player for a newcomer, on a phone, from the keyboard, and on slides."""

import io
import re

import pytest
from lxml import etree
from PIL import Image
from playwright.sync_api import expect

import crawlviz
from crawlviz.dashboard.workspace import open_sample
from crawlviz.methods.hashing import positions

SITE = "https://corner-shop.example"
SHOP = open_sample("corner-shop")


def click_page(tab, path, **how):
    tab.page.mouse.click(*tab.on_screen(SHOP.graph.positions[SITE + path]), **how)


def pane(tab):
    return tab.page.get_by_role("region", name="Details")


def test_what_the_end_brings_is_said_only_at_the_end(tab):
    expect(tab.player).to_contain_text("Can 8 bytes remember 23 pages?")
    assert not re.search(r"[1-9]\d* lost|loses \d", tab.player.inner_text())
    tab.press("Go to end")
    expect(tab.card("bloom")).to_contain_text(re.compile("1 collision lost a page11 harmless.*4 lost"))
    expect(tab.card("bitmap")).to_contain_text("A crawl that uses it loses 8 pages")


def test_the_division_shown_is_true_and_gives_the_urls_bits(tab):
    tab.scrub(28)
    lines = tab.card("bloom").locator(".hashing").inner_text()
    sums = [list(map(int, each)) for each in re.findall(r"(\d+) ÷ (\d+) leaves (\d+)", lines)]
    assert [hashed % bits for hashed, bits, _ in sums] == [bit for *_, bit in sums]
    assert [hashed for hashed, *_ in sums] == positions(f"{SITE}/archive", 2**64, 2, SHOP.settings.hash_seed)


def test_code_shows_a_methods_own_check_beside_its_panel(tab):
    tab.press("Code")
    tab.page.get_by_label("Method whose code is shown").select_option("md5")
    expect(tab.page.get_by_role("region", name="Code")).to_contain_text("self.fingerprints.add(fingerprint)")
    expect(tab.card("md5")).to_be_in_viewport(ratio=0.99)


def test_a_phone_shows_every_name_the_whole_sentence_and_each_pane(open_tab):
    tab = open_tab(viewport={"width": 390, "height": 720}, has_touch=True, is_mobile=True)
    expect(tab.page.locator(".graph")).to_have_attribute("data-labelled", "23")
    tab.press("Next mistake")
    assert tab.sentence.evaluate("(text) => text.scrollHeight <= text.clientHeight")
    expect(tab.count("skipped")).to_be_in_viewport(ratio=0.99)
    tab.press("Edit")
    for tool in ("Move", "Delete"):
        expect(tab.button(tool)).to_be_in_viewport(ratio=0.99)
    tab.press("Edit")
    tab.press("Code")
    expect(tab.page.get_by_role("region", name="Code")).to_be_in_viewport(ratio=0.99)
    tab.press("Code")
    tab.press("Present")
    assert tab.sentence.evaluate("(text) => parseFloat(getComputedStyle(text).fontSize)") >= 14
    tab.press("Present")
    tab.card("bloom").locator("canvas").tap(position=tab.bit_position("bloom", 28))
    expect(pane(tab)).to_contain_text("Bit 28: set by /blog at step 7")
    expect(pane(tab)).to_be_in_viewport(ratio=0.99)


def test_next_mistake_straight_after_a_change_is_the_new_runs(tab):
    events = crawlviz.run(SHOP.as_saved(), bloom_hashes=1, events=True)["events"]
    step = 1 + [event.get("reason") for event in events].index("false_positive")
    tab.page.get_by_role("spinbutton", name="Hashes", exact=True).fill("1")
    tab.press("Next mistake")
    assert step != 28
    tab.expect_step(step)


def test_a_typed_path_is_on_the_site_whether_or_not_it_is_a_page(tab):
    tab.press("Test URL")
    for path in ("/archive", "/page-1"):
        tab.page.get_by_label("URL to test").fill(path)
        tab.press("Test")
        expect(tab.page.get_by_label("URL to test")).to_have_value(SITE + path)


def test_the_keyboard_finds_a_page_and_keeps_its_focus(tab):
    keyboard = tab.page.keyboard
    keyboard.press("/")
    keyboard.type("/blog")
    keyboard.press("Enter")
    expect(pane(tab).get_by_role("heading")).to_contain_text("/blog: ")
    keyboard.press("Escape")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        keyboard.press(key)
    expect(pane(tab).get_by_role("heading")).to_contain_text("/blog/")
    for _ in range(2):
        keyboard.press("Escape")
    expect(tab.button("More")).to_be_focused()
    click_page(tab, "/jobs")
    tab.press("Close the pane")
    expect(tab.button("Play")).to_be_focused()


def test_space_ticks_a_focused_checkbox_and_plays_nothing(tab):
    tab.upload("dense.csv", "\n".join(f"p{a},p{b}" for a in range(14) for b in range(14)).encode())
    expect(tab.page.get_by_label("All links")).to_be_visible()
    tab.page.get_by_label("All links").press(" ")
    expect(tab.page.get_by_label("All links")).to_be_checked()
    tab.expect_step(0)


def test_escape_drops_a_half_made_link_and_a_double_click_is_one_change(tab):
    tab.press("Edit")
    click_page(tab, "/jobs")
    tab.page.keyboard.press("Escape")
    click_page(tab, "/books")
    tab.press("Start")
    click_page(tab, "/games", click_count=2)
    expect(tab.sentence).to_contain_text("from / and /games")
    tab.press("Undo")
    expect(tab.button("Undo")).to_be_disabled()


@pytest.mark.parametrize(
    ("subject", "words"), [("Graph", "/archive/2022"), ("Bloom filter", "24 of 64 bits set")]
)
def test_pictures_for_slides(tab, subject, words):
    tab.scrub(28)
    tab.press("Save a picture")
    svg = etree.fromstring(tab.download(f"{subject} as SVG"))
    assert words in svg.itertext()
    png = Image.open(io.BytesIO(tab.download(f"{subject} as PNG"))).convert("RGB")
    assert png.width == 3 * int(svg.get("width"))
    assert (0xD0, 0x1C, 0x5B) in {colour for _, colour in png.getcolors(2**24)}  # The mistake's.
    expect(tab.button(f"{subject} as PNG")).to_be_focused()
