import json
from pathlib import Path

import pytest

from crawlviz.errors import InputError
from crawlviz.formats import ReadOptions, limits, read_bytes, read_file, write_bytes
from crawlviz.graph.model import LinkGraph

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "stored" / "version-1.json"


def stored(**keys):
    return json.dumps({"format": "crawlviz", "version": 1, "pages": {"a": ["b"]}} | keys).encode()


def test_a_stored_version_1_file_opens():
    graph = read_file(VERSION_1).graph
    assert graph == LinkGraph(
        {"/": ["/café", "/menu", "/", "/menu"], "/menu": ["/"], "/café": [], "007": []},
        start=("/menu", "/"),
        title="A café's site",
        positions={"/": (0, 0), "/menu": (-120.5, 80)},
        settings={"order": "dfs", "method": "bloom", "bloom_bits": 64, "error_rate": 0.05},
    )
    assert list(graph.pages) == ["/", "/menu", "/café", "007"]
    assert write_bytes(graph, ".json").decode() == VERSION_1.read_text(encoding="utf-8")


def test_a_stored_file_with_page_facts_opens():
    path = VERSION_1.with_name("version-1-facts.json")
    reading = read_file(path)
    graph = reading.graph
    assert graph.status == {"/": 200, "/gone": 404, "/silent": -1, "/later": 0}
    assert (graph.content, graph.unrequested, reading.notes) == ({"/": "9f2c"}, 1, ())
    assert write_bytes(graph, ".json").decode() == path.read_text(encoding="utf-8")


def test_a_target_that_is_no_key_is_added():
    assert read_bytes(stored()).graph == LinkGraph({"a": ["b"], "b": []})


def test_keys_that_differ_in_white_space_keep_all_their_links():
    assert read_bytes(stored(pages={"a": ["b"], "a ": ["a"]})).graph.pages["a"] == ["b", "a"]


def test_json_copied_from_markdown():
    assert read_bytes(b"```json\n" + stored(version=1.0) + b"\n```\n").graph.pages == {"a": ["b"], "b": []}


def test_swap():
    assert read_bytes(stored(), ReadOptions(swap=True)).graph.pages == {"a": [], "b": ["a"]}


def test_an_unknown_key_is_reported():
    assert "Ignored the unknown key 'strat'." in read_bytes(stored(strat=["a"])).summary()


REFUSALS = {
    "is version 2": stored(version=2, pages=7),
    '"version" must be': stored(version=True),
    "not a crawlviz file": stored(format="other"),
    '"pages" must be an object': stored(pages=[]),
    "links of 'a' .* must be a list": stored(pages={"a": "b"}),
    "links of 'a' .* not 7": stored(pages={"a": [7]}),
    '"start" must be a list': stored(start="a"),
    "start page 'z' is not in": stored(start=["z"]),
    '"title" must be text': stored(title=1),
    '"title" holds half': stored(title="\ud800"),
    '"settings" must be': stored(settings=[]),
    "\"positions\" names 'z'": stored(positions={"z": [0, 0]}),
    '"status" must be an object': stored(status=[200]),
    "\"status\" names 'z'": stored(status={"z": 200}),
    "\"status\" of 'a' must be an HTTP status .* not 42": stored(status={"a": 42}),
    "HTTP status .* not false": stored(status={"a": False}),
    'HTTP status .* not "404"': stored(status={"a": "404"}),
    "\"content\" names 'z'": stored(content={"z": "9f2c"}),
    "\"content\" of 'a' must be a fingerprint": stored(content={"a": 7}),
    "fingerprint .*ud800": stored(content={"a": "\ud800"}),
    "must be two finite numbers": stored(positions={"a": [10**400, 0]}),
    "'NaN', which is not a finite": stored(positions={"a": [float("nan"), 0]}),
    "key 'a' appears more than once": b'{"pages": {"a": ["b"], "a": []}}',
    "not valid at line 2": b'{"a": 1\n"b": 2}',
    "too many digits": b'{"a": ' + b"1" * 5000 + b"}",
    "nested deeper": b"[" * 200_000,
    "limit of 100 levels": b"[" * 101 + b"]" * 101,
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals_name_the_cause(cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(REFUSALS[cause])


def test_link_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINKS", 10)
    assert read_bytes(stored(pages={"a": ["a"] * 10})).graph.link_count == 10
    with pytest.raises(InputError, match="limit of 10 links"):
        read_bytes(stored(pages={"a": ["a"] * 11}))
