import pytest
from hypothesis import given

import crawlviz
from crawlviz.crawl.engine import is_check
from crawlviz.crawl.run import FOR_PLAYER, run_crawl
from crawlviz.crawl.settings import Settings
from crawlviz.methods import METHODS
from crawlviz.player.probe import false_positive_at, probe_data, search_data
from tests.support import SAMPLES, crawl_settings, graphs


def says_seen(run, name, url, step):
    with METHODS[name].make(run.sizes) as method:
        method.check_all(event.url for event in run.trace[:step] if is_check(event, run.settings))
        return method.check(url)


@given(graphs, crawl_settings(["set", "bloom"]))
def test_a_url_is_seen_from_the_step_that_the_probe_names(graph, settings):
    run = run_crawl(graph, settings, (), FOR_PLAYER)
    for url in ("a", "elsewhere"):
        for name, answer in probe_data(run, url)["methods"].items():
            step = answer["seenAt"]
            assert says_seen(run, name, url, step or len(run.trace)) == bool(step)
            assert not says_seen(run, name, url, max(0, step - 1))


def test_an_invented_false_positive_is_new_and_fools_the_filter():
    run = run_crawl(crawlviz.read_graph(SAMPLES / "corner-shop.json"), Settings(), (), FOR_PLAYER)
    url = false_positive_at(run, 30, "/page-")
    assert says_seen(run, "bloom", url, 30)
    assert not says_seen(run, "set", url, 30)
    with pytest.raises(crawlviz.InputError, match="still empty"):
        false_positive_at(run, 0, "/page-")


def test_a_search_says_why_a_page_that_is_not_drawn_was_lost():
    graph, site = crawlviz.read_graph(SAMPLES / "corner-shop.json"), "https://corner-shop.example"
    run = run_crawl(graph, Settings().updated(graph.settings))
    first, second, *_ = search_data(run, "ARCHIVE")["matches"]
    assert first == (f"{site}/archive", f"false positive, because of {site}/blog, {site}/", True)
    assert second == (f"{site}/archive/2021", f"cut off by {site}/archive", True)
