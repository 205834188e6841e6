"""Status and content follow their page through every change."""

from itertools import permutations

import pytest

from crawlviz.graph import edits, merged_edits
from crawlviz.graph.model import NO_RESPONSE, UNREQUESTED, LinkGraph
from crawlviz.graph.spellings import merge_spellings

GRAPH = LinkGraph({"a": ["b"], "b": [], "c": []}, status={"a": 200, "b": UNREQUESTED}, content={"a": "9f"})
URL = "http://site.test/"


@pytest.mark.parametrize("changes", [edits, merged_edits])
def test_a_rename_carries_them_and_a_deletion_drops_them(changes):
    renamed = changes.rename_page(GRAPH, "a", "z")
    assert (renamed.status, renamed.content) == ({"z": 200, "b": UNREQUESTED}, {"z": "9f"})
    deleted = changes.delete_page(GRAPH, "a")
    assert (deleted.status, deleted.content) == ({"b": UNREQUESTED}, {})
    assert (GRAPH.unrequested, changes.delete_page(GRAPH, "b").unrequested) == (1, 0)


def test_editing_the_table_keeps_those_of_the_pages_that_remain():
    edited = edits.replace_pages(GRAPH, {"a": ["d"], "d": []})
    assert (edited.status, edited.content) == ({"a": 200}, {"a": "9f"})


@pytest.mark.parametrize(
    "best_first", [(200, 301, UNREQUESTED), (404, NO_RESPONSE), (NO_RESPONSE, UNREQUESTED)]
)
def test_merged_spellings_keep_those_of_the_best_answer(best_first):
    for statuses in permutations(best_first):
        status = {f"{URL}#{each}": each for each in statuses}
        content = {page: f"of {each}" for page, each in status.items()}
        graph = LinkGraph({page: [] for page in [URL, *status]}, status=status, content=content)
        merged, _ = merge_spellings(graph)
        assert (merged.status, merged.content) == ({URL: best_first[0]}, {URL: f"of {best_first[0]}"})
