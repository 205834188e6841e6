import networkx as nx
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from crawlviz.graph.cycles import closes_cycle, find_cycle

pages = st.sampled_from("abcdefgh")


@hypothesis_settings(max_examples=400)
@given(st.lists(st.tuples(pages, st.lists(pages, max_size=3)), max_size=14))
def test_a_link_closes_a_cycle_when_its_target_already_reaches_its_source(fetches):
    links = [(source, target) for source, targets in fetches for target in targets]
    so_far, expected = nx.empty_graph("abcdefgh", nx.DiGraph), []
    for source, target in links:
        expected.append(nx.has_path(so_far, target, source))
        so_far.add_edge(source, target)
    assert closes_cycle(links) == expected


def test_only_a_cycle_that_the_start_leads_to_is_found():
    links = {"a": ["b"], "b": [], "x": ["y"], "y": ["z"], "z": ["y"]}
    assert find_cycle(links, ["a"]) == []
    assert find_cycle(links, ["a", "x"]) == ["y", "z"]
