from playwright.sync_api import expect


def open_sizing(tab):
    tab.page.get_by_role("link", name="Size a filter").click()


def type_in(tab, label, text):
    field = tab.page.get_by_role("textbox", name=label)
    field.fill(text)
    field.press("Enter")


def expect_answer(tab, words):
    expect(tab.page.get_by_role("heading", name=words)).to_be_visible()


def test_it_opens_on_the_answer_and_every_view_shows(tab):
    open_sizing(tab)
    expect_answer(tab, "100 million URLs at 1%: a Bloom filter of 119.8 MB, with 7 hashes")
    expect(tab.page.get_by_test_id("stDataFrame").locator("tbody tr")).to_have_count(9)
    expect(tab.page.get_by_test_id("stVegaLiteChart")).to_be_visible()
    views = {
        "A thousand to ten billion": "9.59 bits a URL",
        "If more URLs come": "size for the high end",
        "Lines to paste": "BF.RESERVE seen 0.01 100000000 NONSCALING",
        "Common claims": "36.8% of them are dropped",
        "Measure it": "Measure 100,000,000 URLs",
    }
    for view, words in views.items():
        tab.page.get_by_role("tab", name=view).click()
        expect(tab.page.get_by_text(words)).to_be_visible()


def test_inputs_survive_a_visit_to_another_page(tab):
    open_sizing(tab)
    type_in(tab, "URL count", "1e4")
    expect_answer(tab, "10,000 URLs at 1%")
    tab.page.get_by_test_id("stRadio").get_by_text("Error rate").click()
    expect_answer(tab, "10,000 URLs in 120.0 MB")
    expect(tab.page.get_by_text("an exact method fits")).to_be_visible()
    tab.page.get_by_role("link", name="Play").click()
    expect(tab.player).to_be_visible()
    open_sizing(tab)
    expect_answer(tab, "10,000 URLs in 120.0 MB")
    tab.page.get_by_test_id("stRadio").get_by_text("Memory").click()
    expect_answer(tab, "10,000 URLs at 1%")


def test_a_refused_value_is_quoted_as_typed_and_can_be_put_right(tab):
    open_sizing(tab)
    type_in(tab, "URL count", "**many**")
    expect(tab.page.get_by_text("'**many**' is not a count")).to_be_visible()
    type_in(tab, "URL count", "10B")
    expect_answer(tab, "10 billion URLs at 1%")
