"""`check_all` gives the answers, bytes and counts of `check`."""

import random
import sqlite3
from contextlib import closing

import pytest

from crawlviz.methods import METHODS
from crawlviz.methods import Sizes
from crawlviz.methods import hash_table
from crawlviz.methods import sqlite_table


def figures(method):
    return method.bytes_used(), method.payload_bytes(), method.harmless_collisions, method.work


@pytest.mark.parametrize("name", ["set", "hashtable", "sqlite"])
@pytest.mark.parametrize("seed", range(40))
def test_bulk_and_one_by_one_agree(name, seed, monkeypatch):
    monkeypatch.setattr(hash_table, "FEWEST_FOR_NUMPY", 1)
    monkeypatch.setattr(sqlite_table, "URLS_A_STATEMENT", 7)
    rng = random.Random(seed)
    sizes = Sizes(8, 8, 1, 128, seed)
    everything = []
    with METHODS[name].make(sizes) as fast, METHODS[name].make(sizes) as plain:
        for count in sorted(rng.choices([0, 1, 7, 8, 9, 16, 17, 64, 500], k=4)):
            urls = [f"/{rng.choice('aaaé')}/{rng.random()}" for _ in range(count)]
            everything += urls
            if everything and rng.random() < 0.3:
                urls += rng.choices(everything, k=3)
            assert fast.check_all(iter(urls)) == [plain.check(url) for url in urls]
            assert figures(fast) == figures(plain)
        # The work of finding each URL again shows that the chains are in the same order.
        for url in everything:
            assert (fast.check(url), fast.work) == (plain.check(url), plain.work)


def test_rows_are_marked_done_across_statements():
    urls = [f"/{number}" for number in range(3000)]
    with sqlite_table.SqliteTable() as table:
        table.check_all(urls)
        size = table.bytes_used()
        table.mark_done(urls[::2])
        assert table.bytes_used() == size
        with closing(sqlite3.connect(table.path)) as db:
            assert [url for (url,) in db.execute("SELECT url FROM urls WHERE done ORDER BY id")] == urls[::2]
