from dataclasses import replace
from itertools import accumulate

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from crawlviz.crawl.engine import is_check
from crawlviz.crawl.run import Recording, run_crawl
from crawlviz.graph.start import as_digraph
from crawlviz.methods import METHODS
from tests.support import crawl_settings, graphs

EXACT = [name for name, kind in METHODS.items() if kind.exact]


@given(graphs, crawl_settings(["set"], st.none()))
def test_exact_methods_agree_with_each_other_and_with_networkx(graph, settings):
    runs = [run_crawl(graph, replace(settings, method=name)) for name in EXACT]
    assert len({tuple(run.events()) for run in runs}) == 1
    [start] = runs[0].start
    assert sorted(runs[0].outcome.fetched) == sorted({start} | nx.descendants(as_digraph(graph.pages), start))


@given(graphs, crawl_settings(list(METHODS), st.none()))
def test_each_page_of_a_finished_run_ends_in_exactly_one_way(graph, settings):
    run = run_crawl(graph, settings).as_data()
    assert run["finished"]
    endings = run["fetched"] + run["false_positives"] + run["cut_off"] + run["unreachable"]
    assert sorted(endings) == sorted(graph.pages)


@given(graphs, crawl_settings())
def test_the_fast_crawl_agrees_with_the_plain_one(graph, settings):
    run = run_crawl(graph, settings)
    events, outcome = list(run.events()), run.outcome
    assert outcome.steps == len(events)
    assert outcome.fetched == [event.url for event in events if event.kind == "fetch"]
    assert outcome.skips == sum(event.kind == "skip" for event in events)
    assert outcome.checked == list(dict.fromkeys(event.url for event in events if is_check(event, settings)))
    refused = [event.url for event in events if event.reason == "false_positive"]
    assert outcome.false_positives == list(dict.fromkeys(refused))
    change = {"queue": 1, "fetch": -1, "skip": -(settings.check_at == "fetch")}
    lengths = list(accumulate(change[event.kind] for event in events))
    assert (outcome.peak_queue, len(outcome.still_queued)) == (max(lengths), lengths[-1])


@given(graphs, crawl_settings(), st.integers(1, 60), st.integers(1, 20))
def test_totals_do_not_depend_on_how_much_is_recorded(graph, settings, steps, urls):
    assert (
        run_crawl(graph, settings, (), Recording(steps, urls)).as_data()
        == run_crawl(graph, settings).as_data()
    )


@given(graphs, crawl_settings())
def test_pages_lost_is_what_the_method_loses_when_it_drives(graph, settings):
    figures = run_crawl(graph, settings).as_data()["methods"]
    for name in ("md5", "bitmap", "bloom"):
        run = run_crawl(graph, replace(settings, method=name)).as_data()
        assert figures[name]["pages_lost"] == len(run["false_positives"]) + len(run["cut_off"])


@given(graphs, crawl_settings(["bitmap"]))
def test_a_page_is_cut_off_by_the_refusal_that_closes_its_last_way_in(graph, settings):
    run = run_crawl(graph, settings)
    network = as_digraph(graph.pages)
    expected, refused = {}, run.outcome.false_positives
    [start] = run.start
    for count, cause in enumerate(refused, 1):
        still_reached = nx.descendants(nx.restricted_view(network, refused[:count], []), start)
        for page in nx.descendants(network, start) - still_reached - set(refused):
            expected.setdefault(page, cause)
    assert run.loss.cut_off == expected
