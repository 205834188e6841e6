from crawlviz.graph.cycles import find_cycle


def test_only_a_cycle_that_the_start_leads_to_is_found():
    links = {"a": ["b"], "b": [], "x": ["y"], "y": ["z"], "z": ["y"]}
    assert find_cycle(links, ["a"]) == []
    assert find_cycle(links, ["a", "x"]) == ["y", "z"]
