import random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlviz.errors import InputError
from crawlviz.methods.bloom import BloomFilter
from crawlviz.methods.hashing import positions
from crawlviz.methods.stores import bit_array, fast_bits
from crawlviz.methods.stores.fast_bits import _set_bits, all_positions, found_taken

url_lists = st.lists(st.text(max_size=3), max_size=30)


@given(url_lists, st.integers(1, 2**35), st.integers(1, 32), st.integers(0, 2**32 - 1))
def test_positions_are_those_of_one_url_at_a_time(urls, bits, hashes, seed):
    expected = [positions(url, bits, hashes, seed) for url in urls]
    assert all_positions(urls, bits, hashes, seed).tolist() == expected


@pytest.mark.parametrize("bits", [1, 40, 1_000_000])
@given(url_lists, st.integers(1, 4), st.integers(0, 99))
def test_answers_are_those_of_a_real_filter(bits, urls, hashes, seed):
    real = BloomFilter(bits, hashes, seed)
    answers = found_taken(all_positions(urls, bits, hashes, seed)).all(axis=1)
    assert answers.tolist() == [real.check(url) for url in urls]


def assert_same_as_plain(batches, *arguments):
    fast, plain = BloomFilter(*arguments), BloomFilter(*arguments)
    for urls in batches:
        assert fast.check_all(iter(urls)) == [plain.check(url) for url in urls]
        assert vars(fast) == vars(plain)


@given(
    st.lists(st.lists(st.text("abé", max_size=3), max_size=30), max_size=3),
    st.integers(1, 300),
    st.integers(1, 32) | st.integers(1, 3),
    st.integers(0, 2**32 - 1),
    st.integers(1, 30),
    st.sampled_from([1, 4, 32, 512]),  # Few slots, so that different positions share one.
)
def test_batches_equal_plain_checks(batches, bits, hashes, seed, chunk, slots):
    small_chunks = patch.multiple(bit_array, FEWEST_FOR_NUMPY=1, CHUNK_URLS=chunk)
    with small_chunks, patch.object(fast_bits, "_SIEVE_SLOTS", slots):
        assert_same_as_plain(batches, bits, hashes, seed)


@pytest.mark.parametrize(("bits", "hashes"), [(1, 32), (9_001, 1), (40_000, 7), (10_000_019, 3)])
def test_full_chunks_with_repeats_equal_plain_checks(bits, hashes):
    numbers = random.Random(1).choices(range(6_000), k=2 * bit_array.CHUNK_URLS + 7)
    assert_same_as_plain([[f"https://example.com/{number}" for number in numbers]], bits, hashes, 5)


def test_positions_beyond_32_bits_stay_apart():
    array = np.zeros(2**29 + 1, dtype=np.uint8)  # Pages that aren't touched take no memory.
    assert _set_bits(array, np.array([[1, 2**32 + 1, 2**32 + 1]])).tolist() == [1, 1, 0]
    assert array[0] == array[-1] == 0x40


@pytest.mark.parametrize(
    ("arguments", "name"),
    [((0, 1), "bits"), ((1e6, 1), "bits"), ((8, 33), "hashes"), ((8, True), "hashes"), ((8, 1, -1), "seed")],
)
def test_bad_arguments_are_refused_by_name(arguments, name):
    with pytest.raises(InputError, match=f"^{name} must be a whole number"):
        BloomFilter(*arguments)


def test_one_string_is_not_taken_for_a_list_of_letters():
    with pytest.raises(InputError, match="not one string"):
        BloomFilter(8, 1).check_all("https://example.com")
