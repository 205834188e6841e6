import sys

import pytest

from crawlviz.methods import METHODS, Sizes
from crawlviz.methods.growth import list_bytes, set_bytes
from crawlviz.sizing.projections import projected_bytes, projected_false_positives, projected_payload_bytes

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
    with METHODS[name].make(SIZES) as method:
        method.check_all(urls(count, length))
        assert projected_bytes(name, count, length, SIZES) == pytest.approx(method.bytes_used(), rel=0.1)
        assert projected_payload_bytes(name, count, length, SIZES) == method.payload_bytes()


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
    method = METHODS[name].make(sizes)
    dropped = sum(method.check_all(urls(10_000)))
    assert projected_false_positives(name, 10_000, sizes) == pytest.approx(dropped, rel=0.06)
    assert projected_bytes(name, 10_000, 50, sizes) == pytest.approx(method.bytes_used(), rel=0.02)
