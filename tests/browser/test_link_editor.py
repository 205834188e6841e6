"""Edit links has one draft, which only Apply makes real."""

from playwright.sync_api import expect

SITE = "https://a.example/some/long"


def open_editor(tab, text=None):
    tab.press("Edit links")
    field = tab.page.get_by_label("Links as text")
    expect(field).to_have_count(1)  # The last draft's field can linger until the rerun ends.
    if text:
        field.fill(text)
    return field


def open_table(tab):
    tab.press("Edit as a table")
    expect(tab.button("Edit as text")).to_be_visible()
    grid = tab.page.get_by_test_id("data-grid-canvas")
    expect(grid.get_by_test_id("glide-cell-1-0")).to_be_attached()
    return grid


def type_order(tab, grid, row, order):
    box = grid.bounding_box()
    tab.page.mouse.dblclick(box["x"] + box["width"] - 40, box["y"] + 50 + 35 * row, delay=100)
    tab.page.locator(".gdg-input").fill(str(order))
    tab.page.keyboard.press("Enter")


def expect_closed(tab):
    expect(tab.page.get_by_role("dialog")).to_have_count(0)


def test_text_and_table_share_a_draft_and_order_1_is_first(tab):
    home, b, c = (f"{SITE}/path/{name}" for name in "abc")
    text = open_editor(tab, '{"/a": ["/b"')
    tab.press("Apply")
    expect(tab.page.locator(".st-key-error-editor")).to_contain_text("line 1")
    text.fill(f"{home} -> {b}, {c}")
    grid = open_table(tab)
    expect(grid.get_by_test_id("glide-cell-2-1")).to_have_text("/path/c")
    type_order(tab, grid, 1, 1)
    tab.press("Apply")
    expect_closed(tab)
    assert tab.saved_graph().pages == {home: [c, b], b: [], c: []}


def test_a_closed_or_cancelled_draft_is_gone(tab):
    open_editor(tab, "a -> b, c")
    tab.press("Apply")
    expect(tab.sentence).to_contain_text("crawl 3 pages")
    for leave in (tab.close_dialog, lambda: tab.press("Cancel")):
        text = open_editor(tab)
        type_order(tab, open_table(tab), 0, 2)
        tab.press("Edit as text")
        expect(text).to_have_value("a -> c, b\nb\nc\n")
        leave()
        expect_closed(tab)
    expect(open_editor(tab)).to_have_value("a -> b, c\nb\nc\n")
