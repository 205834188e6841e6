"""Where the dashboard offers capture."""

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from tests.live.web_site import page, serve_site

SCRIPT = "from crawlviz.dashboard.pages.capture import show_capture; show_capture()"


@pytest.fixture
def set_address(monkeypatch):
    """Changes only the option. Nothing listens."""
    monkeypatch.delenv("CRAWLVIZ_ALLOW_CAPTURE", raising=False)
    before = config.get_option("server.address")
    yield lambda address: config.set_option("server.address", address)
    config.set_option("server.address", before)


@pytest.mark.parametrize(
    ("address", "switch", "offered"),
    [
        ("127.0.0.1", "", True),
        ("localhost", "", True),
        ("::1", "", True),
        (None, "", False),
        ("::", "", False),
        ("0.0.0.0", "0", False),
        ("0.0.0.0", "1", True),
    ],
)
def test_only_on_loopback_or_when_turned_on(set_address, monkeypatch, address, switch, offered):
    set_address(address)
    monkeypatch.setenv("CRAWLVIZ_ALLOW_CAPTURE", switch)
    app = AppTest.from_string(SCRIPT, default_timeout=120).run()
    assert (len(app.text_input), len(app.info)) == (offered, not offered)


def test_the_server_checks_again_at_the_click(set_address):
    set_address("127.0.0.1")
    app = AppTest.from_string(SCRIPT, default_timeout=120).run()
    with serve_site({"/": page()}) as site:
        app.text_input[0].set_value(site.url)
        set_address(None)
        app.button[0].click().run()
    assert (site.requests, len(app.info)) == ([], 1)


def test_a_discarded_store_is_deleted(set_address):
    set_address("127.0.0.1")
    app = AppTest.from_string(SCRIPT, default_timeout=120).run()
    with serve_site({"/": page()}) as site:
        app.text_input[0].set_value(site.url)
        app.button[0].click().run()
    store = app.session_state.capture_job.store
    assert store.exists()
    next(button for button in app.button if button.label == "Discard").click().run()
    assert not store.parent.exists()
