import re

from playwright.sync_api import expect

import crawlviz
from crawlviz.cli import main
from crawlviz.dashboard.workspace import open_sample
from crawlviz.formats import write_bytes
from crawlviz.graph.generate import generate
from tests.support import SAMPLES

SITE = "https://corner-shop.example"


def pane(tab):
    return tab.page.get_by_role("region", name="Details")


def test_a_lost_pages_story_names_the_step_the_bits_and_the_culprits(tab):
    tab.page.mouse.click(*tab.on_screen(open_sample("corner-shop").graph.positions[f"{SITE}/archive/2022"]))
    expect(pane(tab)).to_contain_text(
        "Never found, because /archive was refused at step 28; its bits 16 and 28 had been set by / and /blog."
    )
    expect(tab.player.locator(".tooltip")).to_be_hidden()
    tab.press("step 28")
    tab.expect_step(28)
    expect(pane(tab).get_by_role("heading")).to_have_text("/archive/2022: cut off")
    pane(tab).get_by_role("button", name="/blog").click()
    expect(pane(tab)).to_contain_text("Found at step 7, on /.Fetched at step 24. Skipped 2 times in all.")


def test_a_story_is_reached_from_the_keyboard_alone(tab):
    keyboard = tab.page.keyboard
    keyboard.press("/")
    keyboard.type("archive")
    keyboard.press("Tab")
    keyboard.press("Enter")
    expect(pane(tab)).to_contain_text("Refused at step 28 although it was new")
    keyboard.press("Escape")
    expect(pane(tab).get_by_role("searchbox")).to_be_focused()
    keyboard.press("Escape")
    expect(pane(tab)).to_be_hidden()


def test_pointing_at_a_bit_says_who_set_it(tab):
    tab.scrub(28)
    grid = tab.card("bloom").locator("canvas")
    grid.hover(position=tab.bit_position("bloom", 28))
    expect(tab.card("bloom")).to_contain_text("Bit 28: set by /blog at step 7")


def test_a_typed_url_is_tested_but_not_added(tab):
    tab.press("Test URL")
    tab.page.get_by_label("URL to test").fill("/books")
    tab.press("Test")
    expect(pane(tab).locator("[data-answer=new]")).to_have_count(9)
    tab.scrub(30)
    expect(pane(tab).locator("[data-answer=seen]")).to_have_count(9)
    memory = tab.figure("set", "bytes")
    tab.press("Find a false positive")
    expect(pane(tab).locator("[data-answer=mistake]", has_text="Bloom")).to_have_text(
        "Bloom filterseen: wrong!"
    )
    assert tab.figure("set", "bytes") == memory


def test_cycles_are_named_and_no_dedup_says_whether_it_would_end(tab):
    tab.press("Code")
    tab.scrub(10)
    expect(tab.sentence).to_contain_text("That closes a cycle of 2 pages.")
    expect(tab.player.locator(".code [aria-current=true]")).to_contain_text("skip it")
    for links, ending in [
        ({"a": ["b"], "b": ["c"], "c": ["b"]}, "It would never end: the cycle"),
        ({"a": ["b", "c"], "b": ["c"]}, "the start leads to no cycle"),
    ]:
        graph = crawlviz.LinkGraph(crawlviz.LinkGraph.of(links).pages, settings={"method": "none"})
        tab.upload("graph.json", write_bytes(graph, ".json"))
        expect(tab.sentence).to_contain_text("Nothing remembers")
        tab.press("Go to end")
        expect(tab.sentence).to_contain_text(ending)


def test_a_share_link_and_a_reload_restore_an_edited_graph(tab, open_tab):
    tab.upload("links.txt", "home -> café, home\ncafé -> home".encode())
    expect(tab.sentence).to_contain_text("crawl 2 pages")
    tab.press("Use Bitmap")
    expect(tab.button("Bitmap is in use")).to_be_visible()
    tab.scrub(3)
    tab.press("Share")
    link = tab.page.get_by_role("textbox", name="Link").input_value()
    expect(tab.page).to_have_url(re.compile(re.escape(link.partition("?")[2]) + "$"))
    tab.page.reload()
    for each in (tab, open_tab(link)):
        expect(each.sentence).to_contain_text("home links to café")
        expect(each.button("Bitmap is in use")).to_be_visible()

    damaged = open_tab(link.replace("&step", "")[:-30])
    expect(damaged.player.get_by_role("alert")).to_contain_text("This link is damaged")
    expect(damaged.sentence).to_contain_text("crawl 23 pages")
    damaged.upload("big.json", write_bytes(generate("random", 900), ".json"))
    expect(damaged.sentence).to_contain_text("crawl 900 pages")
    damaged.press("Share")
    expect(pane(damaged)).to_contain_text("too large for a link")


def test_the_html_file_plays_offline(tab, open_tab, tmp_path):
    tab.press("Save")
    (tmp_path / "saved.html").write_bytes(tab.download("Download as HTML"))
    assert main(["run", str(SAMPLES / "corner-shop.json"), "--html", str(tmp_path / "run.html")]) == 0
    for name in ("saved.html", "run.html"):
        offline = open_tab((tmp_path / name).as_uri(), offline=True)
        offline.press("Next mistake")
        expect(offline.sentence).to_contain_text("/archive is new, but bits 16 and 28")
        assert offline.figure("bloom", "falsePositives") == 1
        for needs_python in ("Edit", "Test URL", "Use Set"):
            expect(offline.button(needs_python)).to_have_count(0)


def test_markup_in_a_name_stays_text_in_the_html_file(open_tab, tmp_path):
    name = "</script><!--<script>alert(1)</script>"
    graph = crawlviz.LinkGraph({name: []}, title="</title><script>alert(2)</script>")
    (tmp_path / "g.json").write_bytes(write_bytes(graph, ".json"))
    main(["run", str(tmp_path / "g.json"), "--html", str(tmp_path / "run.html")])
    expect(open_tab((tmp_path / "run.html").as_uri()).sentence).to_contain_text(name)


def test_presenter_mode_has_larger_type_and_reduced_motion_plays_slowly(open_tab):
    tab = open_tab(reduced_motion="reduce")
    expect(tab.page.get_by_label("Speed").first).to_have_value("1")
    size = "(element) => parseFloat(getComputedStyle(element).fontSize)"
    before = tab.sentence.evaluate(size)
    tab.page.keyboard.press("p")
    expect(tab.button("Present")).to_have_attribute("aria-pressed", "true")
    assert tab.sentence.evaluate(size) > 1.25 * before


def test_a_tablet_needs_no_sideways_scrolling(tab):
    tab.page.set_viewport_size({"width": 820, "height": 1100})
    for control in (tab.button("Edit"), tab.button("Use Set"), tab.count("lost")):
        expect(control).to_be_in_viewport(ratio=0.99)
