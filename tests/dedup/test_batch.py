import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlviz.dedup.batch import all_positions, taken_for_seen
from crawlviz.dedup.bloom import BloomFilter
from crawlviz.dedup.hashing import positions

url_lists = st.lists(st.text(max_size=3), max_size=30)


@given(url_lists, st.integers(1, 2**35), st.integers(1, 32), st.integers(0, 2**32 - 1))
def test_positions_are_those_of_one_url_at_a_time(urls, bits, hashes, seed):
    expected = [positions(url, bits, hashes, seed) for url in urls]
    assert all_positions(urls, bits, hashes, seed).tolist() == expected


@pytest.mark.parametrize("bits", [1, 40, 1_000_000])
@given(url_lists, st.integers(1, 4), st.integers(0, 99))
def test_answers_are_those_of_a_real_filter(bits, urls, hashes, seed):
    real = BloomFilter(bits, hashes, seed)
    answers = taken_for_seen(all_positions(urls, bits, hashes, seed))
    assert answers.tolist() == [real.check(url) for url in urls]
