from hypothesis import given
from hypothesis import strategies as st

from crawlviz.methods import ahead
from crawlviz.methods.bloom import BloomFilter

URLS = [*"abcdefghijkl", "首页"]


@given(st.lists(st.sampled_from(URLS)), st.integers(1, 40) | st.just(2**26 + 1), st.integers(1, 4))
def test_hashing_ahead_changes_no_answer(urls, bits, hashes):
    bloom = BloomFilter(bits, hashes, seed=7)
    fast = ahead.HashedAhead(bloom, URLS)
    assert [fast.check(url) for url in urls] == [bloom.check(url) for url in urls]
