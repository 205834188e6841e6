import sqlite3
import tracemalloc
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlviz.methods import METHODS
from crawlviz.methods import Sizes
from crawlviz.methods.bloom import BloomFilter
from crawlviz.methods.formulas import error_rate_at
from crawlviz.methods.md5_set import Md5Set
from crawlviz.methods.sqlite_table import SqliteTable
from crawlviz.methods.text_file import TextFile
from crawlviz.methods.url_list import UrlList
from crawlviz.methods.url_set import UrlSet

TINY = Sizes(bitmap_bits=13, bloom_bits=21, bloom_hashes=2, md5_bits=4, hash_seed=3)


@pytest.mark.parametrize("name", METHODS)
@given(urls=st.lists(st.text("ab\n\r\0é'", min_size=1, max_size=3), max_size=40))
def test_no_false_negatives_and_exact_methods_never_err(name, urls):
    with METHODS[name].make(TINY) as method:
        for i, url in enumerate(urls):
            seen = method.check(url)
            if url in urls[:i]:
                assert seen
            elif METHODS[name].exact:
                assert not seen


@pytest.mark.parametrize(("bits", "hashes", "urls"), [(256, 1, 100), (256, 3, 100), (1024, 10, 200)])
def test_measured_false_positives_agree_with_the_formula(bits, hashes, urls):
    seeds = 300
    names = [f"https://example.com/{i}" for i in range(urls)]
    measured = sum(sum(BloomFilter(bits, hashes, seed).check_all(names)) for seed in range(seeds))
    expected = seeds * sum(error_rate_at(i, bits, hashes) for i in range(urls))
    assert abs(measured - expected) < 4 * expected**0.5


@pytest.mark.parametrize("name", ["list", "set", "hashtable", "md5", "bloom"])
def test_bytes_used_is_what_the_allocator_saw(name):
    tracemalloc.start()
    method = METHODS[name].make(Sizes(1, 2_000_000, 3, 128, 0))
    for i in range(2_000):
        method.check(f"https://example.com/page/{i}")
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert method.bytes_used() == pytest.approx(allocated, rel=0.04)


def test_bits_are_packed():
    bloom = BloomFilter(bits=65, hashes=3)
    bloom.check("https://example.com")
    assert (bloom.bytes_used(), bloom.payload_bytes()) == (9, 8.125)
    assert int.from_bytes(bloom.array).bit_count() == len(set(bloom.places("https://example.com")))


def test_a_string_that_sqlite_has_seen_is_not_counted_larger():
    url = "".join(["首页", "/新闻"])
    before, after = UrlSet(), UrlSet()
    before.check(url)
    with SqliteTable() as table:
        table.check(url)
    after.check(url)
    assert after.bytes_used() == before.bytes_used()


def test_the_database_is_a_real_file_with_flags():
    with SqliteTable() as table:
        table.check_all(["a", "b", "a"])
        table.mark_done(["b"])
        assert table.bytes_used() == table.path.stat().st_size > 0
        with closing(sqlite3.connect(table.path)) as other:
            assert other.execute("SELECT url, done FROM urls ORDER BY id").fetchall() == [("a", 0), ("b", 1)]
    assert not table.path.exists()


@pytest.mark.parametrize("make", [UrlList, TextFile])
def test_scans_count_their_work(make):
    with make() as method:
        method.check_all(["a", "b", "c", "b"])
        assert method.work == 0 + 1 + 2 + 2


def test_the_file_is_as_large_as_its_lines():
    with TextFile() as file:
        file.check_all(["a", "é", "a"])
        assert (file.bytes_used(), file.payload_bytes()) == (5, 3)


def test_a_fingerprint_is_the_start_of_the_md5():
    assert Md5Set().fingerprint("abc").hex() == "900150983cd24fb0d6963f7d28e17f72"
    assert Md5Set(12).fingerprint("abc").hex() == "0900"
