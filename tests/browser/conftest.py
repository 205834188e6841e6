import pytest
from playwright.sync_api import expect

from tests.browser.driver import Tab, launch_browser, serve_dashboard


@pytest.fixture(scope="package")
def browser():
    with launch_browser() as browser:
        yield browser


@pytest.fixture(scope="package")
def address(browser, tmp_path_factory):
    with serve_dashboard(folder=tmp_path_factory.mktemp("elsewhere")) as (address, _):
        yield address


@pytest.fixture
def open_tab(browser, address):
    """Opens tabs. Any script error, traceback or request to another host then fails the test."""
    tabs = []

    def open_tab(url=address, **options):
        tabs.append(Tab(browser, url, **options))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        expect(tab.page.get_by_test_id("stException")).to_have_count(0)
        tab.page.context.close()
        assert tab.faults == []
        assert [url for url in tab.requests if not url.startswith((address, "blob:", "data:", "file:"))] == []


@pytest.fixture
def tab(open_tab):
    return open_tab()
