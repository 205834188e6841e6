"""What several test files share."""

import os
import shutil
import socket
from pathlib import Path

import pytest
from hypothesis import strategies as st

from crawlviz.crawl.orders import ORDERS
from crawlviz.crawl.settings import CHECK_POINTS, Settings
from crawlviz.graph.model import LinkGraph
from crawlviz.methods import DRIVERS

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
SAMPLES = ROOT / "sample_graphs"

_names = st.sampled_from([*"abcdefghijkl", "é", "首页", "two\nlines"])
graphs = st.dictionaries(_names, st.lists(_names, max_size=5), min_size=1).map(LinkGraph.of)


def crawl_settings(methods=tuple(DRIVERS), max_fetches=st.none() | st.integers(1, 20)):  # noqa: B008
    """Settings small enough that false positives are common."""
    return st.builds(
        Settings,
        order=st.sampled_from(list(ORDERS)),
        check_at=st.sampled_from(CHECK_POINTS),
        method=st.sampled_from(methods),
        bitmap_bits=st.integers(1, 24),
        bloom_bits=st.integers(1, 24),
        bloom_hashes=st.integers(1, 3),
        md5_bits=st.integers(1, 5),
        hash_seed=st.integers(0, 99),
        max_fetches=max_fetches,
    )


def require_program(*names):
    """The first of these programs on PATH. Without one a test skips, but in CI it fails."""
    for name in names:
        if path := shutil.which(name):
            return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"none of {', '.join(names)} is on PATH")
    return None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
