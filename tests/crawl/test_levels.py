"""Searching a level at a time gives exactly what the plain loops give."""

import random

import numpy as np
import pytest
from crawlviz.crawl.levels import outcome_by_levels

from crawlviz.crawl.run import run_crawl
from crawlviz.crawl.settings import Settings
from crawlviz.graph import numbered, reach, start
from crawlviz.graph.model import LinkGraph
from crawlviz.methods.url_set import UrlSet


def random_pages(rng):
    size = rng.randint(1, 80)
    ends = np.array(rng.choices(range(size), k=2 * rng.randint(0, 4 * size)), dtype=np.intp)
    return numbered.from_links({f"/{page}": page for page in range(size)}, ends[::2], ends[1::2])


@pytest.mark.parametrize("seed", range(150))
def test_numbered_pages_change_no_result(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(reach, "FEWEST_FOR_LEVELS", 1)
    monkeypatch.setattr(start, "EXACT_UP_TO_PAGES", 0)
    monkeypatch.setattr(numbered, "FREE_LEVELS", rng.choice([2, 100, 100]))
    pages = random_pages(rng)
    chosen = rng.choices(list(pages), k=rng.randrange(4))
    settings = Settings(
        method=rng.choice(["set", "bloom", "bitmap", "md5", "sqlite", "none"]),
        md5_bits=6,
        error_rate=rng.choice([0.01, 0.4]),
        **rng.choice([{}, {}, {}, {}, {"order": "dfs"}, {"check_at": "fetch"}, {"max_fetches": 5}]),
    )
    fast, plain = (run_crawl(LinkGraph(each), settings, chosen) for each in (pages, dict(pages)))
    assert (fast.outcome, fast.losses, fast.as_data()) == (plain.outcome, plain.losses, plain.as_data())

    seen = set(rng.choices(list(pages), k=2))
    plain_seen = set(seen)
    assert reach.reach(pages, chosen, seen) == reach.reach(dict(pages), chosen, plain_seen)
    assert seen == plain_seen


def test_a_long_chain_is_left_to_the_plain_loops():
    chain = numbered.from_links({str(page): page for page in range(100)}, np.arange(99), np.arange(1, 100))
    assert outcome_by_levels(chain.numbering, ["0"], UrlSet()) is None
    assert numbered.reach_beyond(chain.numbering, ["0"], {"0"}) is None
