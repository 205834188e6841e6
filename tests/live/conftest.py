import pytest

from crawlviz.live.capture.crawler import capture
from crawlviz.live.capture.limits import Limits
from tests.live.web_site import serve_site


@pytest.fixture
def site():
    with serve_site() as site:
        yield site


@pytest.fixture
def elsewhere():
    with serve_site() as site:
        yield site


@pytest.fixture
def run(site, tmp_path):
    def run(url=site.url, store="store", retry_failed=False, progress=lambda *_: None, **limits):
        limits = Limits(**{"delay": 0, "timeout": 120, **limits})
        return capture(url, tmp_path / store, limits, progress, retry_failed)

    return run
