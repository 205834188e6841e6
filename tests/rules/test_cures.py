"""Capture a faulty site once, learn, and capture it again with the rules as they were written."""

import json

import pytest

from crawlviz.cli import main
from tests.rules.sites import serving

EVERYTHING = "jsessionid sid q amp filters tracking path calendar"


def capture(server, output, most, *flags):
    server.requests.clear()
    server.routes.served.clear()
    command = ["capture", server.url, "-o", str(output), "--delay", "0", "--max-pages", str(most), *flags]
    assert main(command) == 0
    return json.loads(output.read_bytes())


def cure(server, folder, sample):
    capture(server, folder / "before.json", sample)
    assert main(["duplicates", str(folder / "before.json"), "-o", str(folder / "rules.toml")]) == 0
    return capture(server, folder / "after.json", 400, "--rules", str(folder / "rules.toml"))


# The faults, the requests of the first capture, and the fetches allowed beyond one for each page.
@pytest.mark.parametrize(
    ("faults", "sample", "spare"),
    [
        ("jsessionid", 100, 1),
        ("sid", 100, 1),
        ("two_ids", 100, 1),
        ("session_folder", 100, 1),
        ("tracking", 100, 0),
        ("referrer", 100, 0),
        ("sid clock", 100, 1),
        ("two_ids clock", 100, 1),
        ("sid clocks", 100, 1),
        ("sid index slash_redirect", 100, 2),
        ("q", 60, 0),
        ("q_shown", 60, 1),
        ("q_counts", 60, 1),
        ("amp", 60, 1),
        ("amp_shown", 60, 2),
        ("nested", 60, 1),
        ("filters", 100, 1),
        ("real_filters", 100, 1),
        ("tags", 100, 1),
        ("path", 60, 0),
        ("path_shown", 60, 1),
        ("maze", 60, 1),
        ("calendar", 60, 6),
        ("sid onward", 22, 4),
        ("events", 80, 20),
        ("diary", 100, 21),
        ("rota", 60, 7),
        ("days", 60, 4),
        ("endless_list", 60, 3),
        ("sid blog", 100, 1),
        (EVERYTHING, 400, 8),
        ("jsessionid two_ids q_shown amp_shown real_filters referrer path_shown rota blog clock", 400, 14),
    ],
)
def test_one_capture_is_enough_to_cure_a_site(faults, sample, spare, tmp_path):
    with serving(faults) as server:
        graph = cure(server, tmp_path, sample)
    site = server.routes
    assert site.wanted - site.served == set()
    assert 0 not in graph["status"].values()
    assert len(server.requests) - 1 <= len(site.wanted) + spare  # One is for robots.txt.


@pytest.mark.parametrize("faults", ["", "sid"])
def test_long_pagination_and_a_long_chain_of_articles_are_not_traps(faults, tmp_path):
    with serving(faults, lists=30, articles=40) as server:
        cure(server, tmp_path, 70)
    assert server.routes.wanted == server.routes.served
