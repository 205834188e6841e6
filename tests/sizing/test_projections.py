import sys

import pytest

from crawlviz.methods import METHODS, Sizes
from crawlviz.methods.growth import list_bytes, set_bytes
from crawlviz.methods.memory import Kept
from crawlviz.sizing.plan import project

SIZES = Sizes(bitmap_bits=20_001, bloom_bits=20_001, bloom_hashes=3, md5_bits=128, hash_seed=0)


def urls(count, length=50):
    return (f"https://example.com/{number}/".ljust(length, "x") for number in range(count))


@pytest.mark.parametrize(
    ("name", "count", "length"),
    [
        ("set", 1_000_000, 50),
        ("md5", 200_000, 50),
        ("hashtable", 20_000, 50),
        ("sqlite", 20_000, 50),
        ("sqlite", 2_000, 300),
        ("sqlite", 1_000, 1_500),  # Too long for an index page.
        ("sqlite", 500, 5_000),  # Too long for any page.
        *((name, count, 80) for name in METHODS for count in (1, 1_000)),
    ],
)
def test_a_projection_is_within_a_tenth_of_the_real_thing(name, count, length):
    with METHODS[name].sized(SIZES) as method:
        method.check_all(urls(count, length))
        real = method.memory(Kept.of_ascii(count, length))
    projected = project(METHODS[name], count, length, SIZES)
    assert projected.bytes == pytest.approx(real.bytes, rel=0.1)
    assert projected.payload_bytes == real.payload_bytes


def test_lists_and_sets_grow_at_the_very_item_that_cpython_grows_them():
    items, members = [], set()
    for count in range(1, 160_000):  # Past the size at which a set stops quadrupling.
        before = sys.getsizeof(items), sys.getsizeof(members)
        items.append(count)
        members.add(count)
        after = sys.getsizeof(items), sys.getsizeof(members)
        if after != before:
            assert [(list_bytes(n), set_bytes(n)) for n in (count - 1, count)] == [before, after]


@pytest.mark.parametrize("name", ["set", "md5", "bitmap", "bloom"])
def test_false_positives_are_near_those_of_a_real_run(name):
    sizes = Sizes(bitmap_bits=20_000, bloom_bits=20_000, bloom_hashes=3, md5_bits=14, hash_seed=0)
    method = METHODS[name].sized(sizes)
    dropped = sum(method.check_all(urls(10_000)))
    projected = project(METHODS[name], 10_000, 50, sizes)
    assert projected.expected_false_positives == pytest.approx(dropped, rel=0.06)
    assert projected.bytes == pytest.approx(method.memory(Kept.of_ascii(10_000, 50)).bytes, rel=0.02)
