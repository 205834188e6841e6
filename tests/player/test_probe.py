import pytest
from hypothesis import given

import crawlviz
from crawlviz.crawl.run import Run
from crawlviz.crawl.settings import Settings
from crawlviz.methods import METHODS
from crawlviz.player.probe import false_positive_at, probe_data
from tests.support import SAMPLES, crawl_settings, graphs


def says_seen(run, name, url, step):
    with METHODS[name].sized(run.sizes) as method:
        method.check_all(run.log.names_at(run.log.checks[run.log.checks <= step]))
        return method.check(url)


@given(graphs, crawl_settings(["set", "bloom"]))
def test_a_url_is_seen_from_the_step_that_the_probe_names(graph, settings):
    run = Run(graph, settings)
    for url in ("a", "elsewhere"):
        for name, answer in probe_data(run, url)["methods"].items():
            step = answer["seenAt"]
            assert says_seen(run, name, url, step or len(run.log)) == bool(step)
            assert not says_seen(run, name, url, max(0, step - 1))


def test_an_invented_false_positive_is_new_and_fools_the_filter():
    run = Run(crawlviz.read_graph(SAMPLES / "corner-shop.json"), Settings())
    url = false_positive_at(run, 30, "/page-")
    assert says_seen(run, "bloom", url, 30)
    assert not says_seen(run, "set", url, 30)
    with pytest.raises(crawlviz.InputError, match="still empty"):
        false_positive_at(run, 0, "/page-")
